// Fibers, small stacks and deep ones.
#include <alloca.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "scene.hpp"
#include "threads.hpp"

using namespace scene;

namespace {

constexpr std::size_t kArena = std::size_t{1} << 20U;
constexpr std::size_t kGuard = 65536;

ucontext_t scheduler;
ucontext_t fiber;

// All around the fiber's stack is unreadable.
void start_fiber(std::size_t bytes, void (*body)()) {
  static char* const kStart =
      static_cast<char*>(mmap(nullptr, kArena, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(kStart, kArena, PROT_NONE);
  mprotect(kStart + kGuard, bytes, PROT_READ | PROT_WRITE);
  getcontext(&fiber);
  fiber.uc_stack = {kStart + kGuard, 0, bytes};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, body, 0);
  swapcontext(&scheduler, &fiber);
}

void yield() { swapcontext(&fiber, &scheduler); }
void resume() { swapcontext(&scheduler, &fiber); }

void leak_below(std::size_t bytes) {
  static_cast<volatile char*>(alloca(bytes))[0] = 0;
  leak_in("sdk");
}

void descend(int frames) { frames == 0 ? glFlush() : descend(frames - 1); }

// Each leaf has a stack of its own. `chosen` counts the leaves down to the one that is reached by `detour`.
void walk(int levels, int& chosen, void (*detour)(int&), void (*leaf)(bool)) {
  if (levels == 0) return leaf(chosen-- == 0);
  if (levels == 1 && chosen == 0 && detour != nullptr) return detour(chosen);
  walk(levels - 1, chosen, detour, leaf);  // left
  walk(levels - 1, chosen, detour, leaf);  // right
}

void cull_in_chosen_leaf(bool chosen) { chosen ? glEnable(GL_CULL_FACE) : glDepthMask(GL_TRUE); }

}  // namespace

// The frames above it and below it are the host's.
extern "C" void sdk_calls_leaf(int& chosen) { walk(0, chosen, nullptr, cull_in_chosen_leaf); }

extern "C" void sdk_works_deep_down(int frames) {
  glEnable(GL_BLEND);
  descend(frames);
  glDisable(GL_BLEND);
}

extern "C" void sdk_yields() {
  glEnable(GL_BLEND);
  yield();
  glDisable(GL_BLEND);
}

// The dynamic linker needs more stack to bind a function than this fiber has.
GL_CASE(on_a_small_fiber, core) {
  glEnable(GL_BLEND);
  glDisable(GL_BLEND);
  start_fiber(8192, [] {
    for (int run = 0; run < 20; ++run) leak_in("sdk");
  });
}

// The second fiber makes its call from the same place as the first, whose outer frames are gone by then.
GL_CASE(fiber_stack_shrinks, core) {
  start_fiber(4 * kGuard, [] { leak_below(64 + kGuard); });
  start_fiber(3 * kGuard, [] { leak_below(64); });
}

GL_CASE(fiber_yields, core) {
  start_fiber(kGuard, [] {
    GLSTATEWATCH_BEGIN("first");
    GLSTATEWATCH_END();
    GLSTATEWATCH_SCOPE("sdk");
    sdk_yields();
  });
  if (cases::argument_is(0, "thread")) {
    release();
    run_threads(1, [](int) {
      make_current(context);
      resume();
    });
    return;
  }
  if (cases::argument_is(0, "host")) glEnable(GL_CULL_FACE);
  resume();
}

GL_CASE(selected_code_on_a_fiber, core) {
  start_fiber(kGuard, [] { cases::argument_is(0, "yields") ? sdk_yields() : sdk_works_deep_down(0); });
  glEnable(GL_CULL_FACE);
  if (cases::argument_is(0, "yields")) resume();
}

GL_CASE(deep_stack, core) {
  sdk_works_deep_down(cases::number(0));
  glFlush();
}

GL_CASE(selected_code_in_a_tree, core) {
  for (int frame = 0; frame < 20; ++frame) {
    int chosen = 2 * frame;
    walk(8, chosen, frame % 2 == 0 ? nullptr : sdk_calls_leaf, cull_in_chosen_leaf);
    glDisable(GL_CULL_FACE);
    swap();
  }
}

// Every leaf makes its call from the same line, and only the chosen one leaves a value behind.
GL_CASE(leak_in_a_tree, core) {
  for (int run = 0; run < 20; ++run) {
    int chosen = run == 19 ? cases::number(0) : -1;
    static bool done;
    done = false;
    GLSTATEWATCH_SCOPE("sdk");
    walk(6, chosen, nullptr, [](bool is_chosen) {
      if (!done) glDepthFunc(is_chosen ? GL_GREATER : GL_LESS);
      done = done || is_chosen;
    });
  }
}
