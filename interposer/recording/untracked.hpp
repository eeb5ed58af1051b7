// Names what a region sets that the table has no row for, so that a pass is not taken to cover it.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Untracked {
  static constexpr bool kWithoutContext = true;

  static void ask(Thread& thread, Needs& needs);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
  static void on(const RunEnded& event);
};

// `what` completes "the region sets".
[[gnu::cold]] void note_untracked(const Run& run, std::string_view what);

}  // namespace glstatewatch
