// A region is one thread's work. If its fiber yields, others' calls would count as its own, so the run is
// given up.
#pragma once

#include "regions/run_stack.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Fibers {
  static constexpr bool kWithoutContext = true;
  static constexpr bool kSteady = true;

  static std::uint64_t needs_key(Thread& thread) { return marked_fiber(thread) != nullptr ? 1 : 0; }

  static void ask(Thread& thread, Needs& needs) {
    if (marked_fiber(thread) != nullptr) needs.add_every_call();
  }

  [[gnu::noinline]] static void on(const CallArrives& event) {
    Thread& thread = event.call.thread;
    while (marked_fiber(thread) != nullptr && marked_fiber(thread) != event.call.stack().fiber)
      give_up_yielded_run(thread);
  }

  // Selected code finds out by itself whether it has yielded or returned.
  static const void* marked_fiber(const Thread& thread) {
    const Run* run = thread.top;
    return run == nullptr || run->opener == Opener::selected_code ? nullptr : run->fiber;
  }
};

}  // namespace glstatewatch
