// Errors left pending, and EGL contexts and surfaces left current.
#include "scene.hpp"

using namespace scene;

GL_CASE(error_left_pending, core) {
  GLSTATEWATCH_BEGIN("sdk");
  glGetString(GL_EXTENSIONS);
  GLSTATEWATCH_END();
  cases::require(glGetError() == GL_INVALID_ENUM, "the host receives the error");
  cases::require(glGetError() == GL_NO_ERROR, "the host receives it once");
}

GL_CASE(clean_error_pending_before, core) {
  glLineWidth(-1);
  for (int run = 0; run < 3; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    glFlush();
  }
  cases::require(glGetError() == GL_INVALID_VALUE, "the host receives its own error");
}

GL_CASE(clean_error_read_by_the_sdk, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glLineWidth(-1);
  cases::require(glGetError() == GL_INVALID_VALUE, "the SDK receives its error");
}

GL_CASE(host_error_swallowed, core) {
  glLineWidth(-1);
  GLSTATEWATCH_SCOPE("sdk");
  cases::require(glGetError() == GL_INVALID_VALUE, "the SDK takes the error");
}

GL_CASE(outer_regions_error_swallowed, core) {
  GLSTATEWATCH_SCOPE("frame");
  host_error_swallowed();
}

GL_CASE(own_earlier_error_read, core) {
  for (int run = 0; run < 2; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    glGetError();
    glLineWidth(-1);
  }
}

GL_CASE(context_left_switched, core) {
  GLSTATEWATCH_SCOPE("sdk");
  make_current(create_context(context), EGL_NO_SURFACE);
  glEnable(GL_BLEND);
}

GL_CASE(context_left_released, core) {
  GLSTATEWATCH_SCOPE("sdk");
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

GL_CASE(context_lost_by_releasing_the_thread, core) {
  GLSTATEWATCH_SCOPE("sdk");
  eglReleaseThread();
}

GL_CASE(draw_surface_left_switched, core) {
  GLSTATEWATCH_SCOPE("sdk");
  eglMakeCurrent(display, create_surface(), surface, context);
}

GL_CASE(read_surface_left_switched, core) {
  GLSTATEWATCH_SCOPE("sdk");
  eglMakeCurrent(display, surface, create_surface(), context);
}

GL_CASE(leak_before_switching_away, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_CULL_FACE);
  make_current(create_context());
  glEnable(GL_BLEND);
}

GL_CASE(leaks_on_both_sides_of_a_switch, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_CULL_FACE);
  make_current(create_context());
  glEnable(GL_BLEND);
  make_current(context);
  glDepthMask(GL_FALSE);
}

GL_CASE(clean_context_switched_back, core) {
  glEnable(GL_DEPTH_TEST);
  GLSTATEWATCH_SCOPE("sdk");
  make_current(create_context(context));
  glEnable(GL_BLEND);
  glViewport(0, 0, 8, 8);
  draw_red();
  make_current(context);
}

GL_CASE(clean_restored_after_switching_back, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_BLEND);
  make_current(create_context());
  make_current(context);
  glDisable(GL_BLEND);
}

GL_CASE(clean_failed_switch, core) {
  EGLContext destroyed = create_context();
  eglDestroyContext(display, destroyed);
  GLSTATEWATCH_BEGIN("sdk");
  cases::require(!eglMakeCurrent(display, surface, surface, destroyed), "the switch fails");
  GLSTATEWATCH_END();
  cases::require(eglGetError() == EGL_BAD_CONTEXT, "the host receives EGL's error");
}

// EGL keeps a destroyed context alive for as long as it is current.
GL_CASE(leak_in_a_context_destroyed_while_current, core) {
  eglDestroyContext(display, context);
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_BLEND);
}
