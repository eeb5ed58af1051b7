#include "plugin.hpp"

#include "gl.hpp"

namespace {

class Button final : public Widget {
 public:
  void paint() const override {
    glEnable(GL_BLEND);
    glFlush();
  }
};

const Button kButton;

[[gnu::noinline]] void be_busy() {
  for (int turn = 0; turn < 100; ++turn) glIsBuffer(0);
}

// Return addresses of earlier calls survive in it.
[[gnu::noinline]] void fill_little_of_a_large_frame() {
  volatile char text[8192];
  text[0] = 0;
  be_busy();
  text[1] = text[0];
}

}  // namespace

void plugin_leak() {
  glEnable(GL_BLEND);
  glFlush();
}

void plugin_restore_last() {
  glEnable(GL_BLEND);
  glFlush();
  glDisable(GL_BLEND);
}

void plugin_start_busy_frame() {
  glEnable(GL_BLEND);
  be_busy();
  glIsTexture(0);
}

void plugin_finish_busy_frame() {
  fill_little_of_a_large_frame();
  glDisable(GL_BLEND);
}

const Widget* plugin_widget() { return &kButton; }
