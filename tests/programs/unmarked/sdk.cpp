#include "sdk.hpp"

#include <glstatewatch.h>

#include "gl.hpp"

namespace {

[[gnu::noinline]] void enable_blending() {
  glEnable(GL_BLEND);
  glFlush();
}

}  // namespace

void sdk_leak() {
  glFlush();
  glEnable(GL_BLEND);
}

void sdk_leak_by_its_only_call() { glEnable(GL_BLEND); }

void sdk_restore_last() {
  glEnable(GL_BLEND);
  glFlush();
  glDisable(GL_BLEND);
}

void sdk_begin() {
  glEnable(GL_BLEND);
  glDepthMask(GL_FALSE);
}

void sdk_draw() { glClear(GL_COLOR_BUFFER_BIT); }

void sdk_end() {
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
}

void sdk_call_back(void (*callback)()) {
  glEnable(GL_BLEND);
  callback();
  glDisable(GL_BLEND);
}

void sdk_throw() {
  glEnable(GL_BLEND);
  throw 1;
}

void sdk_leak_in_helper() {
  enable_blending();
  glFlush();
}

void sdk_restore_in_second_library() {
  glEnable(GL_BLEND);
  backend_finish();
}

void sdk_leak_in_own_marker() {
  glFlush();
  GLSTATEWATCH_SCOPE("marker");
  glEnable(GL_BLEND);
}

bool sdk_swap_depth_test(bool wanted) {
  const bool was_on = glIsEnabled(GL_DEPTH_TEST);
  (wanted ? glEnable : glDisable)(GL_DEPTH_TEST);
  return was_on;
}

void ui::Overlay::draw(int layer) const {
  glEnable(GL_BLEND);
  glClear(layer == 0 ? GL_COLOR_BUFFER_BIT : 0);
}
