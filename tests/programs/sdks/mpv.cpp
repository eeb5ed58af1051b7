// libmpv in a core-profile host: bare, and under two kinds of guard.
#include <glstate/glstate.hpp>

#include "hosts.hpp"
#include "video.hpp"

namespace {

// The kind of class that SDKs write for themselves. It "restores" the vertex array to 0.
class HandWrittenGuard {
 public:
  HandWrittenGuard() { glGetIntegerv(GL_SCISSOR_BOX, box_); }

  ~HandWrittenGuard() {
    (blend_ ? glEnable : glDisable)(GL_BLEND);
    (scissor_ ? glEnable : glDisable)(GL_SCISSOR_TEST);
    glScissor(box_[0], box_[1], box_[2], box_[3]);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    glBindVertexArray(0);
  }

 private:
  bool blend_ = glIsEnabled(GL_BLEND);
  bool scissor_ = glIsEnabled(GL_SCISSOR_TEST);
  GLuint buffer_ = scene::integer(GL_ARRAY_BUFFER_BINDING);
  GLint box_[4] = {};
};

template <class Body>
void play(Body render) {
  const ModernHost host;
  const Video video;
  for (int frame = 0; frame < kFrames; ++frame) {
    video.wait_for_frame();
    host.set_state();
    finish_frame_with([&] { render(video); });
  }
}

}  // namespace

GL_CASE(bare, core) {
  play([](const Video& video) { video.render(); });
}

GL_CASE(under_full_guard, core) {
  glstate::Context gl(eglGetProcAddress);
  play([&gl](const Video& video) {
    const glstate::Guard guard(gl);
    video.render();
  });
}

GL_CASE(under_hand_written_guard, core) {
  play([](const Video& video) {
    const HandWrittenGuard guard;
    video.render();
  });
}

// Prints the colour in the middle of the last frame.
GL_CASE(under_depth_test_and_culling, core) {
  const Video video;
  glClearDepth(0);
  for (int frame = 0; frame < kFrames; ++frame) {
    video.wait_for_frame();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    finish_frame_with([&] { video.render(); });
  }
  unsigned char pixel[4] = {};
  glReadPixels(scene::kSize / 2, scene::kSize / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  std::puts(pixel[0] > 128 ? "red" : "black");
}
