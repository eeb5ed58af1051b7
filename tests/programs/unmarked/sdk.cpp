#include "sdk.hpp"

#include <glstatewatch.h>

#include "gl.hpp"

namespace {

[[gnu::noinline]] void enable_blending() {
  glEnable(GL_BLEND);
  glFlush();
}

// Every depth function is set from here, so that only the callers' frames tell the calls apart.
[[gnu::noinline]] void set_depth_function(GLenum function) {
  glDepthFunc(function);
  glFlush();
}

[[gnu::noinline]] void draw_rare_effect() {
  set_depth_function(GL_GREATER);
  glFlush();
}

[[gnu::noinline]] void put_back_depth_function(GLenum function) {
  set_depth_function(function);
  glIsEnabled(GL_DEPTH_TEST);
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

void sdk_draw_frame(unsigned program, unsigned array, bool with_rare_effect) {
  GLint host_program = 0;
  GLint host_array = 0;
  GLint depth_function = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &host_program);
  glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &host_array);
  glGetIntegerv(GL_DEPTH_FUNC, &depth_function);
  const bool depth_test = glIsEnabled(GL_DEPTH_TEST);
  glUseProgram(program);
  glBindVertexArray(array);
  glEnable(GL_DEPTH_TEST);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  set_depth_function(GL_ALWAYS);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  if (with_rare_effect) {
    draw_rare_effect();
  } else {
    put_back_depth_function(depth_function);
  }
  if (!depth_test) glDisable(GL_DEPTH_TEST);
  glBindVertexArray(host_array);
  glUseProgram(host_program);
}

void ui::Overlay::draw(int layer) const {
  glEnable(GL_BLEND);
  glClear(layer == 0 ? GL_COLOR_BUFFER_BIT : 0);
}
