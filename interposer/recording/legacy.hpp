// Calls whose effects the table cannot list, or no getter shows: glBegin, display lists, attribute stacks,
// conditional rendering, tiling, and the pipeline on some drivers.
#pragma once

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
  static void on(const LineFollowed& event);

  // The run's innermost glPushAttrib that has saved the setting and is not popped yet, or null.
  static const Repeats::Brief* open_push_of(const Run& run, const table::Setting& setting);
};

}  // namespace glstatewatch
