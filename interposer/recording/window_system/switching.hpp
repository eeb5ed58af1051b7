// Follows which context is current on a thread. Each GLX or EGL library in the process has one of its own.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Switching {
  static constexpr bool kWithoutContext = true;

  static std::uint64_t needs_key(Thread& thread) { return sees_every_call(thread) ? 1 : 0; }
  static void ask(Thread& thread, Needs& needs);
  static void on(const CallArrives& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
  static void on(const RunEnding& event);

  static bool sees_every_call(const Thread& thread) {
    return thread.unreported_context || !thread.also_current.empty();
  }
};

// Makes current again what once was. False if it is gone or in use, or the window system refuses.
[[gnu::cold]] bool switch_back(Thread& thread, const Current& wanted,
                               const std::shared_ptr<Context>& context);

}  // namespace glstatewatch
