// `state` and `object_state`: what differs after a run.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Leaks {
  static void on(const RunEnded& event);

  // A rerun is not judged, and the host may have begun to draw since its script was written.
  static void on(const LeakLeft& event) { note_place(event.context, event.counter); }

  static void note_place(const Context& context, FindingCounter& counter) {
    if (context.drawn_in_by_host) counter.where_host_draws.store(true, std::memory_order_relaxed);
  }
};

}  // namespace glstatewatch
