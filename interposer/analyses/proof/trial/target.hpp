// The images that a framebuffer draws into, and their formats.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "calls/catalog.hpp"
#include "driver.hpp"

namespace glstatewatch::proof {

// One colour attachment, the depth buffer or the stencil buffer.
struct Plane {
  [[nodiscard]] bool is_colour() const { return bit == GL_COLOR_BUFFER_BIT; }

  GLenum point = 0;   // Where a scratch framebuffer has it.
  GLenum buffer = 0;  // What glReadBuffer calls it in the target.
  GLbitfield bit = GL_COLOR_BUFFER_BIT;
  GLenum storage = 0;
  GLenum format = GL_RGBA;  // These three are for reading it back.
  GLenum type = GL_UNSIGNED_BYTE;
  std::size_t pixel_bytes = 4;
  std::array<GLint, 5> image{};  // Type, name, level, face and layer.
};

struct Target {
  [[nodiscard]] std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  [[nodiscard]] bool has_stencil() const {
    return std::ranges::count(planes, GLenum{GL_STENCIL_ATTACHMENT}, &Plane::point) != 0;
  }

  GLuint framebuffer = 0;
  GLint width = 0;
  GLint height = 0;
  GLint samples = 0;
  std::vector<Plane> planes;
  bool flipped =
      false;  // Stored top row first, as Mesa's windows are. That changes how edges and depths round.
};

// Puts back the framebuffer and renderbuffer bindings when it ends.
class KeptBindings {
 public:
  explicit KeptBindings(const table::Driver& driver);
  KeptBindings(const KeptBindings&) = delete;
  KeptBindings& operator=(const KeptBindings&) = delete;
  ~KeptBindings();

 private:
  const table::Driver& driver_;
  GLuint draw_;
  GLuint read_;
  GLuint renderbuffer_;
};

// Binds a framebuffer to read one of its planes, and puts its read buffer back when it ends.
class ReadFrom {
 public:
  ReadFrom(const table::Driver& driver, GLuint framebuffer, const Plane& plane, GLenum buffer);
  ReadFrom(const ReadFrom&) = delete;
  ReadFrom& operator=(const ReadFrom&) = delete;
  ~ReadFrom();

 private:
  const table::Driver& driver_;
  GLenum was_ = GL_NONE;
  bool changed_ = false;
};

// Of the framebuffer that is bound for drawing.
std::vector<Plane> bound_planes(const table::Driver& driver);

// The same with its size. Needs Override::clear_the_way, and throws Unprovable for what cannot be copied.
Target bound_target(const table::Driver& driver);

}  // namespace glstatewatch::proof
