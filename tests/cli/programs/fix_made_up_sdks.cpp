// SDKs that share state with their host on purpose, and some that only look as if they did.
#include <utility>

#include "fix_host.hpp"

namespace {

// Each SDK also leaves the line width changed, so that there is something to mend.
void play(
    const std::function<void()>& before, const std::function<void()>& sdk,
    const std::function<void()>& after = [] {}) {
  for (int frame = 0; frame < kFrames; ++frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    before();
    call_sdk([&] {
      sdk();
      glLineWidth(2);
    });
    after();
    print_picture();
  }
}

void nothing() {}

GLuint start_sampling() {
  scene::bind_new_vertex_array();
  const GLuint program = scene::sampling_program(0);
  glUseProgram(program);
  return program;
}

void clear_depth_to_nearest() {
  glClearDepth(0);
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
}

}  // namespace

GL_CASE(given_program_texture_and_array, core) {
  start_sampling();
  bind_colour(1, 0);
  play(nothing, fill);
}

GL_CASE(given_matrices, compat) {
  glOrtho(10, 20, 10, 20, -1, 1);
  glColor3f(1, 0, 0);
  play(nothing, [] { glRectf(14, 14, 16, 16); });
}

GL_CASE(given_blending, core) {
  scene::bind_new_vertex_array();
  use_colour(1, 0);
  glClearColor(0, 1, 0, 1);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  play(nothing, fill);
}

GL_CASE(given_scissor, core) {
  scene::bind_new_vertex_array();
  use_colour(1, 0);
  scissor_to_corner();
  play([] { glEnable(GL_SCISSOR_TEST); }, fill, [] { glDisable(GL_SCISSOR_TEST); });
}

// Hidden on purpose, or a black picture: only the user knows.
GL_CASE(given_depth_test, core) { play(clear_depth_to_nearest, scene::draw_red); }

GL_CASE(result_is_a_program, core) {
  scene::bind_new_vertex_array();
  const GLuint effect = use_colour(1, 0);
  play([] { glUseProgram(0); }, [&] { glUseProgram(effect); }, fill);
}

// Here the host has a texture of its own bound before, and the SDK does nothing but bind.
GL_CASE(result_is_a_texture, core) {
  start_sampling();
  const GLuint sdks = bind_colour(1, 0);
  const GLuint hosts = bind_colour(0, 1);
  for (int frame = 0; frame < kFrames; ++frame) {
    glBindTexture(GL_TEXTURE_2D, hosts);
    call_sdk([&] { glBindTexture(GL_TEXTURE_2D, sdks); });
    fill();
    print_picture();
  }
}

GL_CASE(caches_its_program, core) {
  scene::bind_new_vertex_array();
  const GLuint sdks = use_colour(1, 0);
  use_colour(0, 1);
  bool bound = false;
  play(nothing, [&] {
    if (!std::exchange(bound, true)) glUseProgram(sdks);
    fill();
  });
}

GL_CASE(caches_a_default, core) {
  scene::bind_new_vertex_array();
  use_colour(1, 0);
  clear_depth_to_nearest();
  bool disabled = false;
  play(nothing, [&] {
    if (!std::exchange(disabled, true)) glDisable(GL_DEPTH_TEST);
    fill();
  });
}

GL_CASE(leaks_its_texture, core) {
  start_sampling();
  const GLuint sdks = bind_colour(1, 0);
  bind_colour(0, 1);
  scissor_to_corner();
  const auto sdk = [&] {
    glBindTexture(GL_TEXTURE_2D, sdks);
    fill();
  };
  play(nothing, sdk, [] {
    glEnable(GL_SCISSOR_TEST);
    fill();
    glDisable(GL_SCISSOR_TEST);
  });
}

GL_CASE(leaks_only_bindings, core) {
  const GLuint array = scene::bind_new_vertex_array();
  const GLuint program = use_colour(1, 0);
  scene::bind_new_vertex_array();
  use_colour(0, 1);
  scissor_to_corner();
  for (int frame = 0; frame < kFrames; ++frame) {
    call_sdk([&] {
      glBindVertexArray(array);
      glUseProgram(program);
      fill();
    });
    glEnable(GL_SCISSOR_TEST);
    fill();
    glDisable(GL_SCISSOR_TEST);
    print_picture();
  }
}
