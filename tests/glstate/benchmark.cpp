// The library beside hand-written code that does the same. Cases are named TASK/glstate and TASK/by_hand.
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <benchmark/benchmark.h>

#include <cstdio>

#include "glstate/glstate.hpp"
#include "hand_written.hpp"
#include "headless_context.hpp"
#include "recorded_getters.hpp"

namespace {

using glstate::Id;

// The 14 values of hand_written.hpp.
constexpr glstate::Selection kSmall = Id::blend | Id::blend_src_rgb | Id::blend_equation_rgb |
                                      glstate::Group::scissor | glstate::Group::depth | Id::cull_face |
                                      Id::array_buffer_binding;

// What an SDK does under the guard, less its draws.
void change_state(GLuint buffer) {
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_SCISSOR_TEST);
  glScissor(1, 2, 3, 4);
  glDisable(GL_DEPTH_TEST);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
}

glstate::StateBlock material() {
  glstate::StateBlock block;
  block.set(Id::blend, true);
  block.set(Id::blend_src_rgb, GL_SRC_ALPHA);
  block.set(Id::blend_dst_rgb, GL_ONE_MINUS_SRC_ALPHA);
  block.set(Id::blend_src_alpha, GL_ONE);
  block.set(Id::blend_dst_alpha, GL_ZERO);
  block.set(Id::depth_test, true);
  block.set(Id::depth_func, GL_LEQUAL);
  block.set(Id::depth_writemask, false);
  block.set(Id::cull_face, true);
  block.set(Id::cull_face_mode, GL_FRONT);
  return block;
}

void apply_material() {
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ZERO);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glDepthMask(GL_FALSE);
  glEnable(GL_CULL_FACE);
  glCullFace(GL_FRONT);
}

glstate::StateBlock other_material() {
  glstate::StateBlock block = material();
  block.set(Id::blend, false);
  block.set(Id::blend_src_rgb, GL_ONE);
  block.set(Id::depth_func, GL_LESS);
  block.set(Id::depth_writemask, true);
  block.set(Id::cull_face_mode, GL_BACK);
  return block;
}

void apply_other_material() {
  glDisable(GL_BLEND);
  glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ZERO);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LESS);
  glDepthMask(GL_TRUE);
  glEnable(GL_CULL_FACE);
  glCullFace(GL_BACK);
}

// Each case starts from the same state.
template <class Body>
void add(const glstate::Context& gl, const std::string& name, const Body& body) {
  benchmark::RegisterBenchmark(name.c_str(), [&gl, body](benchmark::State& state) {
    const glstate::Guard same_start(gl);
    for ([[maybe_unused]] auto run : state) body();
  });
}

template <class Work>
void add_guards(const glstate::Context& gl, const std::string& ending, Work work) {
  add(gl, "small_guard" + ending + "/glstate", [&gl, work] {
    static constexpr glstate::Selection kFirst = kSmall.first_index_only();
    const glstate::Guard guard(gl, kFirst);
    work();
  });
  add(gl, "small_guard" + ending + "/by_hand", [work] {
    const hand_written::Guard guard;
    work();
  });
  add(gl, "small_guard_with_all_indices" + ending + "/glstate", [&gl, work] {
    const glstate::Guard guard(gl, kSmall);
    work();
  });
  add(gl, "small_guard_with_all_indices" + ending + "/by_hand",
      [work, buffers = gl.count(Id::blend), viewports = gl.count(Id::scissor_box)] {
        const hand_written::IndexedGuard guard(buffers, viewports);
        work();
      });
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const HeadlessContext headless("core");
  const glstate::Context gl(eglGetProcAddress);
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  std::array<GLuint, 2> buffers{};
  glGenBuffers(2, buffers.data());
  for (const GLuint buffer : buffers) glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glEnable(GL_DEPTH_TEST);

  add_guards(gl, "", [buffer = buffers[0]] { change_state(buffer); });
  add_guards(gl, "_around_nothing", [] {});
  add(gl, "two_blocks_in_turn/glstate", [&gl, one = material(), other = other_material()] {
    one.apply(gl);
    other.apply(gl);
  });
  add(gl, "two_blocks_in_turn/by_hand", [] {
    apply_material();
    apply_other_material();
  });
  add(gl, "block_already_applied/glstate", [&gl, one = material()] { one.apply(gl); });
  add(gl, "block_already_applied/by_hand", [] { apply_material(); });
  add(gl, "full_capture/glstate", [&gl] { benchmark::DoNotOptimize(capture(gl)); });
  add(gl, "full_capture/by_hand", [getters = RecordedGetters()] { getters.replay(); });
  benchmark::RunSpecifiedBenchmarks();

  const std::string complaints = HeadlessContext::complaints();
  std::fputs(complaints.c_str(), stderr);
  return complaints.empty() ? 0 : 1;
}
