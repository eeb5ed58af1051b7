// Counts GL calls by module until the first region, to tell a user who has none what to watch.
#pragma once

#include "parties/learning.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Callers {
  static constexpr bool kWithoutContext = true;
  static constexpr bool kSteady = true;

  // Past this many calls, a thread pays for one frame in many.
  static constexpr std::uint64_t kCallsCountedInFull = 250'000;
  static constexpr std::uint64_t kSampledFrames = 64;

  struct OfThread {
    bool counts = true;
    std::uint64_t calls = 0;
  };

  struct OfStack {
    CallerCounter* counter = nullptr;
  };

  static std::uint64_t needs_key(Thread& thread) { return data_of<OfThread>(thread).counts ? 1 : 0; }

  static void ask(Thread& thread, Needs& needs) {
    if (thread.context && data_of<OfThread>(thread).counts) needs.add_every_gl_call();
  }

  [[gnu::noinline]] static void on(const BeforeCall& event) {
    Call& call = event.call;
    auto& own = data_of<OfThread>(call.thread);
    if (journal().has_regions.load(std::memory_order_relaxed) || ++own.calls == kCallsCountedInFull) {
      own.counts = false;
      return;
    }
    CallerCounter*& counter = data_of<OfStack>(call.stack()).counter;
    if (counter == nullptr) {
      counter = &call.thread.ledger->caller(call.stack().frames.front());
      if (!options().selects_code()) PartyLearning::examine(call);
    }
    counter->calls.add();
    // With no region yet, only the selection makes a call the SDK's.
    if (call.party == Party::sdk) counter->selected.store(true, std::memory_order_relaxed);
    if (call.context().used_by_host) counter->in_hosts_context.store(true, std::memory_order_relaxed);
  }

  static void on(const FrameEnded& event) {
    auto& own = data_of<OfThread>(event.call.thread);
    if (own.calls >= kCallsCountedInFull) own.counts = event.frame % kSampledFrames == 0;
  }
};

}  // namespace glstatewatch
