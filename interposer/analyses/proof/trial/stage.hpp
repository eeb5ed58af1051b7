// Scratch copies of a target, for a call to be repeated into.
#pragma once

#include <functional>

#include "analyses/proof/trial/picture.hpp"

namespace glstatewatch::proof {

// Its methods throw Unprovable. They leave all state as they find it.
class Stage {
 public:
  explicit Stage(const table::Driver& driver) : driver_(driver) {}

  // Copies the framebuffer that is bound for drawing.
  void set_up();

  // No destructor does this, since the context may be gone by then.
  void take_down();

  // What `draw` makes of the copy, with the target's draw buffers. It is given the scratch framebuffer, which
  // is bound too.
  Picture after(const std::function<void(GLuint)>& draw);

  [[nodiscard]] const Target& target() const { return target_; }

  // ES cannot copy into a multisampled image.
  [[nodiscard]] bool lacks_samples() const { return driver_.es && target_.samples != 0; }

 private:
  GLuint make_framebuffer(GLint samples);
  void copy(GLuint from, GLuint to) const;
  [[nodiscard]] std::vector<GLenum> draw_buffers() const;
  [[nodiscard]] std::vector<std::vector<std::uint8_t>> read(GLuint framebuffer) const;

  const table::Driver& driver_;
  Target target_;
  GLuint original_ = 0;
  GLuint work_ = 0;
  GLuint resolved_ = 0;  // Only where the others are multisampled.
  std::vector<GLuint> framebuffers_;
  std::vector<GLuint> renderbuffers_;
};

}  // namespace glstatewatch::proof
