// Threads and many contexts. These cases use so little of GL that the fake driver runs them too.
#include <pthread.h>

#include "scene.hpp"
#include "threads.hpp"

using namespace scene;

GL_CASE(eight_threads, es) {
  run_threads(8, [](int index) {
    make_current(create_context(context), create_surface());
    char name[16];
    std::snprintf(name, sizeof name, "thread %d", index);
    for (int frame = 0; frame < 200; ++frame) {
      leak_in("shared");
      leak_in(name);
      GLSTATEWATCH_BEGIN("clean");
      GLuint texture = 0;
      glGenTextures(1, &texture);
      glDeleteTextures(1, &texture);
      GLSTATEWATCH_END();
      swap();
    }
    release();
  });
}

GL_CASE(context_moves_between_threads, es) {
  glEnable(0xbad);
  leak_in("sdk");
  release();
  for (int turn = 0; turn < 20; ++turn) {
    run_threads(1, [](int) {
      make_current(context);
      leak_in("sdk");
      release();
    });
  }
  make_current(context);
  cases::require(glGetError() == GL_INVALID_ENUM, "the pending error moved with its context");
}

GL_CASE(thousand_contexts, es) {
  release();
  run_threads(2, [](int) {
    for (int made = 0; made < 500; ++made) {
      EGLContext brief = create_context();
      make_current(brief, EGL_NO_SURFACE);
      GLSTATEWATCH_BEGIN("sdk");
      glEnable(GL_BLEND);
      GLSTATEWATCH_END();
      release();
      eglDestroyContext(display, brief);
    }
  });
}

GL_CASE(other_thread_works_during_a_region, es) {
  GLSTATEWATCH_SCOPE("sdk");
  run_threads(1, [](int) {
    make_current(create_context(), EGL_NO_SURFACE);
    glEnable(GL_CULL_FACE);
    leak_in("worker");
    release();
  });
}

// A second unwinder in the process would make pthread_exit skip this destructor.
GL_CASE(thread_exit_runs_destructors, es) {
  struct Announcer {
    ~Announcer() { std::puts("destructor ran"); }
  };
  release();
  run_threads(1, [](int) {
    const Announcer announcer;
    make_current(context);
    leak_in("sdk");
    release();
    pthread_exit(nullptr);
  });
}
