#include "analyses/proof/trial/stage.hpp"

#include "analyses/proof/trial/override.hpp"
#include "analyses/proof/trial/unprovable.hpp"

namespace glstatewatch::proof {

void Stage::set_up() {
  Override plain(driver_);
  plain.clear_the_way();
  target_ = bound_target(driver_);
  const KeptBindings bindings(driver_);
  const GLint samples = lacks_samples() ? 0 : target_.samples;
  original_ = make_framebuffer(samples);
  work_ = make_framebuffer(samples);
  if (samples != 0) resolved_ = make_framebuffer(0);
  copy(target_.framebuffer, original_);
}

void Stage::take_down() {
  if (framebuffers_.empty()) return;
  driver_.gl.DeleteFramebuffers(static_cast<GLsizei>(framebuffers_.size()), framebuffers_.data());
  driver_.gl.DeleteRenderbuffers(static_cast<GLsizei>(renderbuffers_.size()), renderbuffers_.data());
  framebuffers_.clear();
  renderbuffers_.clear();
}

GLuint Stage::make_framebuffer(GLint samples) {
  const GladGLContext& gl = driver_.gl;
  gl.GenFramebuffers(1, &framebuffers_.emplace_back());
  gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffers_.back());
  GLenum previous = GL_NONE;
  for (const Plane& plane : target_.planes) {
    // Depth and stencil share an image.
    if (std::exchange(previous, plane.point) != GL_DEPTH_ATTACHMENT) {
      gl.GenRenderbuffers(1, &renderbuffers_.emplace_back());
      gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffers_.back());
      gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, plane.storage, target_.width,
                                        target_.height);
    }
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, plane.point, GL_RENDERBUFFER, renderbuffers_.back());
  }
  if (const Word on = GL_TRUE; target_.flipped)
    driver_.placements[table::setting_of(Id::framebuffer_flip_y_mesa)].write(driver_, {}, &on);
  const GLenum none = GL_NONE;
  gl.DrawBuffers(1, &none);
  gl.ReadBuffer(GL_NONE);
  const bool complete = gl.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  if (rejected(driver_) || !complete) throw Unprovable("the driver cannot make a copy of the target");
  return framebuffers_.back();
}

void Stage::copy(GLuint from, GLuint to) const {
  const GladGLContext& gl = driver_.gl;
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  const auto blit = [&](GLbitfield bits) {
    gl.BlitFramebuffer(0, 0, target_.width, target_.height, 0, 0, target_.width, target_.height, bits,
                       GL_NEAREST);
  };
  GLbitfield others = 0;
  for (const Plane& plane : target_.planes) {
    const ReadFrom source(driver_, from, plane, from == target_.framebuffer ? plane.buffer : plane.point);
    if (!plane.is_colour()) {
      others |= plane.bit;
      continue;
    }
    std::vector<GLenum> buffers(plane.point - GL_COLOR_ATTACHMENT0, GL_NONE);
    buffers.push_back(plane.point);
    gl.DrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    blit(plane.bit);
  }
  if (others != 0) blit(others);
  if (rejected(driver_)) throw Unprovable("the driver refuses to copy the target");
}

std::vector<GLenum> Stage::draw_buffers() const {
  std::vector<GLenum> buffers;
  for (GLuint index = 0, end = driver_.integer(GL_MAX_DRAW_BUFFERS); index < end; ++index)
    buffers.push_back(driver_.integer(GL_DRAW_BUFFER0 + index));
  while (buffers.size() > 1 && buffers.back() == GL_NONE) buffers.pop_back();
  if (target_.framebuffer != 0 || buffers == std::vector<GLenum>{GL_NONE}) return buffers;
  if (buffers.size() > 1 || bound_planes(driver_).front().buffer != target_.planes.front().buffer)
    throw Unprovable("the call would draw into another of the window's buffers");
  return {GL_COLOR_ATTACHMENT0};
}

std::vector<std::vector<std::uint8_t>> Stage::read(GLuint framebuffer) const {
  std::vector<std::vector<std::uint8_t>> planes;
  for (const Plane& plane : target_.planes) {
    const ReadFrom source(driver_, framebuffer, plane, plane.point);
    auto& bytes = planes.emplace_back(target_.pixels() * plane.pixel_bytes);
    driver_.gl.ReadPixels(0, 0, target_.width, target_.height, plane.format, plane.type, bytes.data());
    if (rejected(driver_)) bytes = std::vector<std::uint8_t>();
  }
  return planes;
}

Picture Stage::after(const std::function<void(GLuint)>& draw) {
  const std::vector<GLenum> buffers = draw_buffers();
  const auto plainly = [&](auto work) {
    Override plain(driver_);
    plain.clear_the_way();
    const KeptBindings bindings(driver_);
    work();
  };
  plainly([&] { copy(original_, work_); });
  Picture picture;
  {
    const KeptBindings bindings(driver_);
    driver_.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, work_);
    driver_.gl.DrawBuffers(static_cast<GLsizei>(buffers.size()), buffers.data());
    if (rejected(driver_)) throw Unprovable("the target's draw buffers cannot be copied");
    draw(work_);
    picture.raised_error = rejected(driver_);
  }
  plainly([&] {
    if (resolved_ != 0) copy(work_, resolved_);
    picture.planes = read(resolved_ != 0 ? resolved_ : work_);
  });
  return picture;
}

}  // namespace glstatewatch::proof
