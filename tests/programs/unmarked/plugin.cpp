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

const Widget* plugin_widget() { return &kButton; }
