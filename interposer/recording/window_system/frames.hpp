// Counts buffer swaps, and stops the program after --frames of them.
#pragma once

#include "findings/upkeep.hpp"
#include "runs/events.hpp"
#include "support/options.hpp"

namespace glstatewatch {

struct Frames {
  static constexpr bool kWithoutContext = true;

  static void ask(Thread& /*thread*/, Needs& needs) { needs.add({Role::swap}); }

  static Follow on(const BeforeCall& event) {
    const std::uint64_t frame = ++journal().frames;
    announce(FrameEnded{event.call, frame});
    keep_report_fresh();
    return Follow{frame == options().frames};
  }

  static void on(const AfterCall& /*event*/) { stop_process(); }
};

}  // namespace glstatewatch
