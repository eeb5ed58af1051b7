// Contexts that are destroyed, handed on, or of another library.
#include <cstring>

#include "library.hpp"
#include "scene.hpp"
#include "threads.hpp"

using namespace scene;

namespace {

void on_worker(void (*body)()) {
  static void (*work)() = nullptr;
  work = body;
  release();
  run_threads(1, [](int) {
    make_current(context);
    work();
    release();
  });
  make_current(context);
}

// Makes a context of the EGL at this path current, and returns what releases it.
auto use_second_egl(void* library) {
#define SECOND(name) function_in<decltype(name)>(library, #name)
  EGLDisplay other = SECOND(eglGetDisplay)(EGL_DEFAULT_DISPLAY);
  cases::require(SECOND(eglInitialize)(other, nullptr, nullptr), "the second eglInitialize");
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLContext made = SECOND(eglCreateContext)(other, nullptr, nullptr, version);
  cases::require(SECOND(eglMakeCurrent)(other, nullptr, nullptr, made), "the second eglMakeCurrent");
  reinterpret_cast<void (*)(GLenum)>(SECOND(eglGetProcAddress)("glEnable"))(GL_CULL_FACE);
  return [=] { SECOND(eglMakeCurrent)(other, nullptr, nullptr, nullptr); };
#undef SECOND
}

void print_current() { std::printf("current=%d\n", eglGetCurrentContext() == context); }

}  // namespace

extern "C" void sdk_lets_go() {
  glFlush();
  release();
}

GL_CASE(destroys, core) {
  EGLSurface spare = create_surface();
  GLSTATEWATCH_SCOPE("sdk");
  if (cases::argument_is(0, "display")) eglTerminate(display);
  if (cases::argument_is(0, "surface")) eglDestroySurface(display, spare);
  if (cases::argument_is(0, "context")) eglDestroyContext(display, context);
  if (cases::argument_is(0, "nothing")) eglDestroySurface(EGL_NO_DISPLAY, spare);
  eglDestroySurface(display, create_surface());
  eglDestroyContext(display, create_context());
}

GL_CASE(sets_window_system_state, core) {
  GLSTATEWATCH_SCOPE("sdk");
  eglBindAPI(EGL_OPENGL_ES_API);
  if (cases::argument_is(0, "api")) return;
  eglBindAPI(EGL_OPENGL_API);
  if (cases::argument_is(0, "interval")) eglSwapInterval(display, 0);
}

GL_CASE(destroy_is_rejected, core) {
  GLuint own = 0;
  {
    GLSTATEWATCH_SCOPE("sdk");
    glCreateTextures(GL_TEXTURE_2D, 1, &own);
  }
  cases::require(!eglDestroyContext(EGL_NO_DISPLAY, context), "the call fails");
  release();
  make_current(context);
  GLSTATEWATCH_SCOPE("sdk");
  glDeleteTextures(1, &own);
}

GL_CASE(same_name_in_a_second_context, core) {
  const GLuint hosts = bind_new_vertex_array();
  EGLContext second = create_context(context);
  GLSTATEWATCH_SCOPE("sdk");
  glEnableVertexAttribArray(3);
  make_current(second);
  const GLuint own = bind_new_vertex_array();
  cases::require(own == hosts, "the names are the same");
  glDeleteVertexArrays(1, &own);
  make_current(context);
}

GL_CASE(worker_leaks, core) {
  bind_new_texture();
  GLSTATEWATCH_SCOPE("sdk");
  on_worker([] {
    glEnable(GL_BLEND);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3);
  });
}

GL_CASE(worker_puts_back, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_BLEND);
  on_worker([] {
    glDisable(GL_BLEND);
    glEnable(GL_CULL_FACE);
  });
  glDisable(GL_CULL_FACE);
}

GL_CASE(region_takes_the_hosts_context, core) {
  release();
  GLSTATEWATCH_SCOPE("sdk");
  make_current(context);
  glEnable(GL_BLEND);
  release();
}

// The arguments are the other EGL's path, and when its context is released.
GL_CASE(second_egl, core) {
  void* library = open_library(cases::argument(0));
  GLSTATEWATCH_BEGIN("sdk");
  const auto release_second = use_second_egl(library);
  if (cases::argument_is(1, "at_once")) release_second();
  GLSTATEWATCH_END();
  leak_in("later");
  print_current();
}

GL_CASE(selected_code_lets_go, core) {
  glFlush();
  sdk_lets_go();
  if (cases::argument_is(0, "then_draws")) glFlush();
  if (cases::argument_is(0, "then_destroys")) eglDestroyContext(display, context);
  print_current();
  if (!cases::argument_is(0, "then_goes_on")) return;
  make_current(context);
  swap();
}

GL_CASE(region_hands_the_context_on, core) {
  GLSTATEWATCH_BEGIN("sdk");
  release();
  GLSTATEWATCH_END();
  run_threads(1, [](int) {
    make_current(context);
    release();
  });
}

GL_CASE(region_forgets_the_context, core) {
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  release();
  GLSTATEWATCH_END();
  std::printf("blend=%d ", glIsEnabled(GL_BLEND));
  print_current();
}

GL_CASE(region_destroys_and_leaves_the_context, core) {
  EGLContext own = create_context();
  GLSTATEWATCH_BEGIN("sdk");
  make_current(own);
  eglDestroyContext(display, context);
  GLSTATEWATCH_END();
  std::printf("own=%d error=%#x\n", eglGetCurrentContext() == own, eglGetError());
}
