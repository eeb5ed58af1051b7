#pragma once

#include <GLES3/gl3.h>

#include <initializer_list>

// Links a program whose one triangle fills the viewport with `colour`, a GLSL expression in which `at` runs
// from -1 to 1.
inline GLuint link_program(const char* colour) {
  const GLuint program = glCreateProgram();
  const auto attach = [program](GLenum stage, std::initializer_list<const char*> source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, static_cast<GLsizei>(source.size()), source.begin(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  };
  const char* version = "#version 300 es\n";
  attach(GL_VERTEX_SHADER, {version,
                            "out vec2 at; void main() {"
                            "  at = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1);"
                            "  gl_Position = vec4(at, 0, 1); }"});
  attach(GL_FRAGMENT_SHADER,
         {version, "precision highp float; in vec2 at; out vec4 colour; void main() { colour = ", colour,
          "; }"});
  glLinkProgram(program);
  return program;
}
