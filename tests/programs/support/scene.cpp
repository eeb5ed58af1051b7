#include "scene.hpp"

namespace scene {
namespace {

void attach(GLuint program, GLenum stage, const char* preamble, const char* body) {
  const char* source[] = {preamble, body};
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 2, source, nullptr);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

void print_message(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void*) {
  std::printf("message: %s\n", text);
}

GLuint link(const char* fragment) {
  return link_program(
      profile() == Profile::es ? "#version 300 es\nprecision mediump float;\n" : "#version 330\n",
      "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0,"
      " 0.0, 1.0); }",
      fragment);
}

}  // namespace

GLuint link_program(const char* preamble, const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, preamble, vertex);
  attach(program, GL_FRAGMENT_SHADER, preamble, fragment);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  cases::require(linked, "glLinkProgram");
  return program;
}

GLuint bind_new_buffer(GLenum target) {
  const unsigned char zeros[256] = {};
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, sizeof zeros, zeros, GL_DYNAMIC_DRAW);
  return buffer;
}

GLuint bind_new_texture() {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  return texture;
}

GLuint bind_new_vertex_array() {
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  return array;
}

GLuint bind_new_framebuffer(GLenum target) {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(target, framebuffer);
  return framebuffer;
}

void allocate_texture(int width, int height) {
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

GLuint flat_program() { return link("uniform vec4 tint; out vec4 colour; void main() { colour = tint; }"); }

GLuint sampling_program(int unit) {
  const GLuint program =
      link("uniform sampler2D image; out vec4 colour; void main() { colour = texture(image, vec2(0)); }");
  glProgramUniform1i(program, glGetUniformLocation(program, "image"), unit);
  return program;
}

void draw_red() {
  const GLuint array = bind_new_vertex_array();
  const GLuint program = flat_program();
  glUseProgram(program);
  glUniform4f(glGetUniformLocation(program, "tint"), 1, 0, 0, 1);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glUseProgram(0);
  glDeleteProgram(program);
  glDeleteVertexArrays(1, &array);
}

GLint integer(GLenum name) {
  GLint values[4] = {-1};
  glGetIntegerv(name, values);
  return values[0];
}

void print_debug_messages() {
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  extension<PFNGLDEBUGMESSAGECALLBACKPROC>("glDebugMessageCallback")(print_message, nullptr);
}

const char* corner_colour() {
  unsigned char pixel[4] = {};
  glReadPixels(kSize - 4, kSize - 4, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  if (pixel[0] > 128) return "red";
  return pixel[1] > 128 ? "green" : "black";
}

}  // namespace scene
