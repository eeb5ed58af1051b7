// Follows the GLX and EGL calls that create, switch and destroy contexts.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Switching {
  static constexpr bool kWithoutContext = true;

  static std::uint64_t needs_key(Thread& thread) { return thread.unreported_context ? 1 : 0; }
  static void ask(Thread& thread, Needs& needs);
  static void on(const CallArrives& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
};

// Makes current again what was when the run began. False if the window system refuses.
[[gnu::cold]] bool switch_back(Thread& thread, const Run& run);

}  // namespace glstatewatch
