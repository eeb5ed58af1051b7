// Many runs of a few calls, which follow a script once the first frames are over.
#include <map>

#include "scene.hpp"
#include "threads.hpp"

using namespace scene;

namespace {

constexpr int kFrames = 40;
constexpr int kRunsInARow = 30;

void prepare_to_draw(GLuint program) {
  bind_new_vertex_array();
  glUseProgram(program);
  glViewport(0, 0, 1, 1);
}

void draw_icon(GLuint texture) {
  GLSTATEWATCH_SCOPE("icon");
  const GLint saved = integer(GL_TEXTURE_BINDING_2D);
  glBindTexture(GL_TEXTURE_2D, texture);
  glDrawArrays(GL_POINTS, 0, 1);
  glBindTexture(GL_TEXTURE_2D, saved);
}

}  // namespace

// The runs are small and alike. The last does what the second argument says after its first write,
// or with "earlier" comes after an error of the host's.
GL_CASE(small_runs, core) {
  const int runs = cases::number(0);
  for (int run = 0; run <= runs; ++run) {
    if (run % 10 == 0 && run < runs - 20) swap();
    if (run == runs && cases::argument_is(1, "earlier")) glUniform1f(0, 0);
    GLSTATEWATCH_BEGIN("sdk");
    const GLint saved = integer(GL_DEPTH_FUNC);
    glDepthFunc(GL_GREATER);
    if (run == runs && cases::argument_is(1, "exit")) std::exit(0);
    glDepthFunc(run == runs && cases::argument_is(1, "error") ? 0xbad : saved);
    GLSTATEWATCH_END();
  }
  std::printf("error %#x\n", glGetError());
}

// The icons bind on the active unit, and sample the first. It prints how many get the host's texture.
GL_CASE(small_runs_on_the_hosts_unit, core) {
  prepare_to_draw(sampling_program(0));
  const GLuint icon = bind_new_texture();
  bind_new_texture();
  int wrong = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    for (int run = 0; run < kRunsInARow; ++run) {
      const int unit = run > kRunsInARow / 2 && run % 3 == 0 ? 1 : 0;
      glActiveTexture(GL_TEXTURE0 + unit);
      draw_icon(icon);
      wrong += unit;
    }
    swap();
  }
  std::printf("%d\n", wrong);
}

// It prints how many icons are drawn with culling.
GL_CASE(small_runs_around_a_pop, compat) {
  prepare_to_draw(flat_program());
  const GLuint icon = bind_new_texture();
  glEnable(GL_CULL_FACE);
  int culled = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    GLSTATEWATCH_BEGIN("frame");
    glPushAttrib(GL_ENABLE_BIT);
    glDisable(GL_CULL_FACE);
    for (int run = 0; run < 2 * kRunsInARow; ++run) {
      if (run == kRunsInARow) glPopAttrib();
      culled += glIsEnabled(GL_CULL_FACE);
      draw_icon(icon);
    }
    GLSTATEWATCH_END();
    swap();
  }
  std::printf("%d\n", culled);
}

// Each thread takes over the context, and the counters, of one that has ended. The last leaks.
GL_CASE(small_runs_on_one_thread_after_another, core) {
  constexpr int kThreads = 3;
  prepare_to_draw(flat_program());
  static const GLuint kIcon = bind_new_texture();
  static int turn = 0;
  bind_new_texture();
  for (; turn < kThreads; ++turn) {
    release();
    run_threads(1, [](int) {
      make_current(context);
      for (int frame = 0; frame < kFrames; ++frame) {
        swap();
        for (int run = 0; run < kRunsInARow; ++run) draw_icon(kIcon);
      }
      if (turn == kThreads - 1) leak_in("icon");
      release();
    });
  }
  std::printf("%d\n", (kThreads * kFrames * kRunsInARow) + 1);
}

// The icons bind what is bound already. It prints each unit and texture, and how often that was.
GL_CASE(small_runs_that_save_nothing, core) {
  prepare_to_draw(flat_program());
  const GLuint icon = bind_new_texture();
  std::map<std::pair<int, GLuint>, int> times;
  for (int frame = 0; frame < kFrames; ++frame) {
    for (int run = 0; run < 3 * kRunsInARow; ++run) {
      const int unit = run / kRunsInARow == 1 && run % 8 == 0 ? 1 : 0;
      const GLuint texture = run / kRunsInARow == 2 && run % 8 == 0 ? 0 : icon;
      if (integer(GL_ACTIVE_TEXTURE) != GL_TEXTURE0 + unit) glActiveTexture(GL_TEXTURE0 + unit);
      glBindTexture(GL_TEXTURE_2D, texture);
      GLSTATEWATCH_SCOPE("icon");
      glBindTexture(GL_TEXTURE_2D, texture);
      glDrawArrays(GL_POINTS, 0, 1);
      ++times[{unit, texture}];
    }
    swap();
  }
  for (const auto& [where, count] : times) std::printf("%d %u %d\n", where.first, where.second, count);
}

// "video" leaks a value that no other region's draw reads. If the second argument is 1, one late draw does,
// in the way that the first names.
GL_CASE(small_runs_beside_a_leak, core) {
  const auto way_is = [](const char* way) { return cases::argument_is(0, way); };
  const GLuint programs[] = {flat_program(), sampling_program(3)};
  prepare_to_draw(programs[0]);
  const GLuint plane = bind_new_texture();
  GLSTATEWATCH_BEGIN("video");
  if (way_is("other_program")) {
    glBindTextures(3, 1, &plane);
  } else if (way_is("host_writes_back")) {
    glViewport(0, 0, 2, 2);
  } else {
    glBlendEquation(GL_MAX);
  }
  GLSTATEWATCH_END();
  GLint viewport[4] = {};
  glGetIntegerv(GL_VIEWPORT, viewport);
  glViewport(0, 0, 1, 1);
  if (way_is("other_sdk")) glEnable(GL_BLEND);

  for (int run = 0; run < kFrames * kRunsInARow; ++run) {
    if (run % kRunsInARow == 0) swap();
    const bool reads = cases::number(1) == 1 && run == (kFrames * kRunsInARow) - 5;
    if (reads && way_is("host_enables")) glEnable(GL_BLEND);
    if (reads && way_is("host_writes_back")) glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    GLSTATEWATCH_SCOPE(way_is("other_sdk") && !reads ? "video" : "icon");
    const GLint saved = integer(GL_CURRENT_PROGRAM);
    if (way_is("enables")) {
      const bool blends = glIsEnabled(GL_BLEND);
      glEnable(GL_BLEND);
      if (reads) glDrawArrays(GL_POINTS, 0, 1);
      blends ? glEnable(GL_BLEND) : glDisable(GL_BLEND);
    }
    glUseProgram(programs[reads && way_is("other_program") ? 1 : 0]);
    glDrawArrays(GL_POINTS, 0, 1);
    glUseProgram(saved);
  }
}

// The SDK sets the viewport once. It prints how many of its draws get another.
GL_CASE(small_runs_with_a_cache, core) {
  prepare_to_draw(flat_program());
  const GLuint icon = bind_new_texture();
  GLSTATEWATCH_BEGIN("icon");
  glViewport(0, 0, 2, 2);
  glDrawArrays(GL_POINTS, 0, 1);
  GLSTATEWATCH_END();
  int wrong = 0;
  for (int run = 0; run < kFrames * kRunsInARow; ++run) {
    if (run % kRunsInARow == 0) swap();
    const bool moves = run == (kFrames * kRunsInARow) - 5;
    if (moves) glViewport(0, 0, 3, 3);
    draw_icon(icon);
    if (moves) glViewport(0, 0, 2, 2);
    wrong += moves ? 1 : 0;
  }
  std::printf("%d\n", wrong);
}
