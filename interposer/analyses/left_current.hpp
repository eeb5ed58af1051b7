// `context`: a run left another context or surface current, or none.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

// Selected code has no marker to say what it owes the host, and a toolkit that shuts down leaves the context
// on purpose. So its switch is a finding only once the host goes on to use the context.
struct LeftCurrent {
  static constexpr bool kWithoutContext = true;
  static constexpr bool kSteady = true;

  struct Switch {
    const RegionCounter* region;
    Current from;
    Current to;
    KeptCall call;
    bool restored;
  };

  struct Undecided {
    bool awaits_host = false;  // Otherwise the host has switched by itself since, and only a frame decides.
    std::optional<Switch> last;
  };

  static std::uint64_t needs_key(Thread& thread) { return data_of<Undecided>(thread).awaits_host ? 1 : 0; }
  static void ask(Thread& thread, Needs& needs);
  static void on(const BeforeCall& event);
  static void on(const RunEnded& event);
  static void on(const FrameEnded& event);
  static void on(const Forked& event) { data_of<Undecided>(event.thread) = {}; }
};

}  // namespace glstatewatch
