// Programs that end, or leave a call, at the worst moment.
#include <fcntl.h>
#include <sys/time.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <cstdlib>

#include "scene.hpp"
#include "threads.hpp"

using namespace scene;

extern "C" void sdk_leaks_blending() {
  glEnable(GL_BLEND);
  glFlush();
}

extern "C" void sdk_does_nothing() { glFlush(); }

GL_CASE(ends_with_a_run_pending, core) {
  sdk_does_nothing();
  glFlush();
  cases::argument_is(1, "clean") ? sdk_does_nothing() : sdk_leaks_blending();
  if (cases::argument_is(0, "_exit")) _exit(0);
  if (cases::argument_is(0, "quick_exit")) std::quick_exit(0);
  if (cases::argument_is(0, "other_thread_in_region")) GLSTATEWATCH_BEGIN("open");
  run_threads(1, [](int) { std::exit(0); });
}

// The argument is the delay in microseconds. With a second thread, malloc takes locks.
GL_CASE(exits_in_a_signal_handler, core) {
  run_threads(1, [](int) {});
  leak_in("first");
  std::signal(SIGALRM, [](int) { std::exit(0); });  // NOLINT(bugprone-signal-handler): as games do.
  const itimerval once{{0, 0}, {0, cases::number(0)}};
  setitimer(ITIMER_REAL, &once, nullptr);
  char name[32];
  for (long number = 0;; ++number) {
    std::snprintf(name, sizeof name, "region %ld", number);
    leak_in(name);
  }
}

GL_CASE(jumps_out_of_a_call, core) {
  static std::jmp_buf back;
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(
      [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar*, const void*) { std::longjmp(back, 1); },
      nullptr);
  GLuint name = 0;
  if (setjmp(back) == 0) glGenTextures(-1, &name);
  glGetError();
  leak_in("sdk");
}

GL_CASE(runs_out_of_descriptors, core) {
  GLSTATEWATCH_BEGIN("sdk");
  GLSTATEWATCH_END();
  while (::open("/dev/null", O_RDONLY) >= 0) continue;
  leak_in("sdk");
}

GL_CASE(region_inside_a_primitive, compat) {
  GLSTATEWATCH_BEGIN("sdk");
  GLSTATEWATCH_END();
  glBegin(GL_POINTS);
  GLSTATEWATCH_BEGIN("sdk");
  if (cases::argument_is(0, "colour")) glColor3f(1, 0, 0);
  glVertex2f(0, 0);
  GLSTATEWATCH_END();
  glEnd();
}

GL_CASE(group_ends_inside_a_marker, core) {
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "group");
  GLSTATEWATCH_BEGIN("outer");
  glEnable(GL_CULL_FACE);
  glPopDebugGroup();
  GLSTATEWATCH_BEGIN("inner");
  GLSTATEWATCH_END();
  if (!cases::argument_is(0, "leaky")) glDisable(GL_CULL_FACE);
  GLSTATEWATCH_END();
  glEnable(GL_BLEND);
}
