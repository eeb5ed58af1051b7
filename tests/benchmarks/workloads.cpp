// What scripts/bench measures. Each case prints one number.
#include <sys/resource.h>

#include "overlay.hpp"
#include "scene.hpp"
#include "threads.hpp"
#include "timing.hpp"

using namespace scene;

namespace {

constexpr int kTextures = 15;

struct World {
  World() {
    for (GLuint& texture : textures) {
      texture = bind_new_texture();
      glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    }
  }

  void draw(int objects) const {
    glUseProgram(program);
    glBindVertexArray(vertex_array);
    glBlendFunc(GL_ONE, GL_ZERO);
    for (int object = 0; object < objects; ++object) {
      glActiveTexture(GL_TEXTURE0 + object % 2);
      glBindTexture(GL_TEXTURE_2D, textures[object % kTextures]);
      glDepthMask(object % 8 != 0);
      glUniform4f(tint, static_cast<float>(object), 0, 0, 1);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    }
  }

  GLuint program = flat_program();
  GLint tint = glGetUniformLocation(program, "tint");
  GLuint vertex_array = bind_new_vertex_array();
  GLuint textures[kTextures] = {};
};

template <class Body>
double nanoseconds_each(Body body) {
  constexpr int kBatch = 1000;
  const auto batch = [&] {
    for (int index = 0; index < kBatch; ++index) body(index);
  };
  return median_nanoseconds(500, batch) / kBatch;
}

}  // namespace

// Microseconds per frame of 2,000 host draws and 10 overlay calls. Arguments: frames, [unmarked].
GL_CASE(frames, core) {
  const bool marked = !cases::argument_is(1, "unmarked");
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
