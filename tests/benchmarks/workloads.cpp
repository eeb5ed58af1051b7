// What scripts/bench measures. Each case prints one number.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "overlay.hpp"
#include "scene.hpp"
#include "threads.hpp"
#include "timing.hpp"
#include "world.hpp"

using namespace scene;

namespace {

template <class Body>
double nanoseconds_each(Body body) {
  constexpr int kBatch = 1000;
  const auto batch = [&] {
    for (int index = 0; index < kBatch; ++index) body(index);
  };
  return median_nanoseconds(500, batch) / kBatch;
}

void bind_full_hd_target() {
  bind_new_framebuffer();
  for (const bool colour : {true, false}) {
    GLuint image = 0;
    glCreateRenderbuffers(1, &image);
    glNamedRenderbufferStorage(image, colour ? GL_RGBA8 : GL_DEPTH24_STENCIL8, 1920, 1080);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, colour ? GL_COLOR_ATTACHMENT0 : GL_DEPTH_STENCIL_ATTACHMENT,
                              GL_RENDERBUFFER, image);
  }
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

// Microseconds per frame of 2,000 host draws and 10 overlay calls.
void time_frames(bool marked) {
  const World world;
  const GLuint program = flat_program();
  const OverlayObjects overlay{program, glGetUniformLocation(program, "tint"), bind_new_vertex_array(),
                               bind_new_texture()};
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
  glViewport(0, 0, 1, 1);
  const auto frame = [&] {
    for (int pass = 0; pass < 10; ++pass) {
      world.draw(200);
      if (marked) GLSTATEWATCH_BEGIN("overlay");
      overlay_draw(overlay);
      if (marked) GLSTATEWATCH_END();
    }
    glFlush();
    swap();
  };
  std::printf("%f\n", median_nanoseconds(cases::number(0), frame) / 1000);
}

}  // namespace

// Arguments: frames, [unmarked].
GL_CASE(frames, core) { time_frames(!cases::argument_is(1, "unmarked")); }

// The same into 1920x1080. Arguments: frames, and "harmless" for a leak that all draws read.
GL_CASE(proved_frames, core) {
  bind_full_hd_target();
  if (cases::argument_is(1, "harmless")) {
    GLSTATEWATCH_SCOPE("set-up");
    glDisable(GL_DITHER);
  }
  time_frames(true);
}

// One draw into 1920x1080 that a leak harms. Prints its milliseconds for "time", or the KiB that are resident
// at the "peak" or "after" it.
GL_CASE(one_trial, core) {
  const World world;
  bind_full_hd_target();
  glViewport(0, 0, 1920, 1080);
  world.draw(1);
  glBlendFunc(GL_ZERO, GL_ZERO);
  glUniform4f(world.tint, 1, 0, 0, 1);
  glFinish();
  GLSTATEWATCH_BEGIN("overlay");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  double result = median_nanoseconds(1, [] { glDrawArrays(GL_TRIANGLES, 0, 3), glFinish(); }) / 1e6;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  long pages = 0;
  long resident = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident;
  if (cases::argument_is(0, "peak")) result = static_cast<double>(usage.ru_maxrss);
  if (cases::argument_is(0, "after")) result = static_cast<double>(resident * getpagesize()) / 1024;
  std::printf("%f\n", result);
}

// Nanoseconds per cheap state call, after the first region and outside any.
GL_CASE(call_outside_regions, core) {
  leak_in("first");
  std::printf("%f\n", nanoseconds_each([](int) { glDepthMask(GL_TRUE); }));
}

GL_CASE(empty_region, core) {
  std::printf("%f\n", nanoseconds_each([](int) { GLSTATEWATCH_SCOPE("empty"); }));
}

// Nanoseconds per leaky region on the slowest thread. The argument is 1 or 2 threads.
GL_CASE(regions_on_threads, core) {
  static double times[2];
  cases::require(cases::number(0) <= 2, "at most two threads");
  run_threads(cases::number(0), [](int thread) {
    make_current(create_context(), EGL_NO_SURFACE);
    times[thread] = nanoseconds_each([](int) { leak_in("shared"); });
    release();
  });
  std::printf("%f\n", std::max(times[0], times[1]));
}

// The peak resident size in KiB after that many leaky runs.
GL_CASE(memory_after_runs, core) {
  const int runs = cases::number(0);
  for (int run = 0; run < runs; ++run) leak_in("overlay");
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%ld\n", usage.ru_maxrss);
}

// Milliseconds to make and write that many distinct findings.
GL_CASE(distinct_findings, core) {
  const auto all = [] {
    char name[32];
    for (int index = 0; index < cases::number(0); ++index) {
      std::snprintf(name, sizeof name, "region %d", index);
      leak_in(name);
    }
  };
  std::printf("%f\n", median_nanoseconds(1, all) / 1e6);
}
