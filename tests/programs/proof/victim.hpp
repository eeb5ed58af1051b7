// A host whose picture can be compared with and without its SDK. CURED=1 leaves the SDK's calls out.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "scene.hpp"

namespace victim {

using scene::kSize;

inline GLuint link(const std::string& fragment, const char* version = nullptr) {
  const bool es = scene::profile() == scene::Profile::es;
  const std::string head = version != nullptr ? version
                           : es               ? "#version 310 es\nprecision highp float;\n"
                                              : "#version 430\n";
  const GLuint program = glCreateProgram();
  const auto attach = [&](GLenum stage, const std::string& body) {
    const std::string text = head + body;
    const char* source = text.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  };
  attach(GL_VERTEX_SHADER,
         "layout(location = 0) in vec3 corner; out vec2 at;"
         "void main() { at = corner.xy; gl_Position = vec4(corner, 1); }");
  attach(GL_FRAGMENT_SHADER, "in vec2 at;" + fragment);
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  cases::require(linked, "glLinkProgram");
  return program;
}

// A triangle that covers all, then one that covers a part.
inline constexpr GLfloat kCorners[]{-1,    -1,    0,     3,    -1,    0,    -1,   3,    0,
                                    -0.9F, -0.8F, -0.5F, 0.8F, -0.6F, 0.2F, 0.1F, 0.9F, 0.6F};

inline void use_own_program_and_vertices(
    const char* fragment = "out vec4 colour; void main() { colour = vec4(1, 0, 0, 0.5); }") {
  glUseProgram(link(fragment));
  scene::bind_new_vertex_array();
  scene::bind_new_buffer(GL_ARRAY_BUFFER);
  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof kCorners, kCorners);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
}

inline void bind_chequered_texture(GLuint colour) {
  const GLuint texels[]{colour, 0x80FFFFFF, 0xC0204060, colour};
  scene::bind_new_texture();
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

inline constexpr const char* kSampling =
    "uniform sampler2D image; out vec4 colour; void main() { colour = texture(image, at); }";

inline void clear_to_green() {
  glClearColor(0, 1, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

inline void fill() { glDrawArrays(GL_TRIANGLES, 0, 3); }

template <class Body>
void sdk(Body body) {
  GLSTATEWATCH_SCOPE("sdk");
  if (std::getenv("CURED") == nullptr) body();
}

// A hash for each pixel of all that was read into it.
class Pixels {
 public:
  void read(GLenum format, GLenum type, std::size_t pixel_bytes) {
    std::vector<std::uint8_t> bytes(hashes_.size() * pixel_bytes);
    glReadPixels(0, 0, kSize, kSize, format, type, bytes.data());
    cases::require(glGetError() == GL_NO_ERROR, "glReadPixels");
    for (std::size_t at = 0; at < bytes.size(); ++at)
      hashes_[at / pixel_bytes] = (hashes_[at / pixel_bytes] ^ bytes[at]) * 16777619U;
  }

  void print() const {
    std::printf("pixels");
    for (const std::uint32_t hash : hashes_) std::printf(" %x", hash);
    std::printf("\n");
  }

 private:
  std::vector<std::uint32_t> hashes_ = std::vector<std::uint32_t>(std::size_t{kSize} * kSize);
};

inline void print_window() {
  std::printf("error %x\n", glGetError());
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
  Pixels pixels;
  pixels.read(GL_RGBA, GL_UNSIGNED_BYTE, 4);
  pixels.read(GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, 4);
  pixels.print();
}

inline void open() {
  scene::open(scene::profile_named(cases::argument(0)));
  scene::print_debug_messages();
  clear_to_green();
}

}  // namespace victim

// A case that takes its profile as the first argument, and ends by printing the window.
#define VICTIM(name)                               \
  static void name();                              \
  static const cases::Case name##_case(#name, [] { \
    victim::open();                                \
    name();                                        \
    victim::print_window();                        \
  });                                              \
  static void name()
