// Calls whose effects the table cannot list, or no getter shows: glBegin, display lists, attribute stacks,
// conditional rendering, tiling, and the pipeline on some drivers.
#pragma once

#include "recording/attribute_pushes.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Legacy {
  static constexpr bool kSteady = true;

  static std::uint64_t needs_key(Thread& thread) {
    const Context& context = *thread.context;
    return (context.list ? 1U : 0U) |
           (context.share->has_unbalanced_lists.load(std::memory_order_relaxed) ? 2U : 0U);
  }
  static void ask(Thread& thread, Needs& needs);
  static bool on(const SettledCall& event);
  static bool on(const RoutineCall& event);
  static bool on(const RepeatingCall& event);
  static bool on(const ScriptedCall& event);
  static void on(const BeforeCall& event);
  static void on(const RunJudged& event);
  static void on(const LineFollowed& event) { push_or_pop_as_followed(event.run, event.line); }
};

}  // namespace glstatewatch
