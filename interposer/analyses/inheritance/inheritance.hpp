// `inherited`: the host's state that a run's draw, clear, upload or read-back relies on.
#pragma once

#include "analyses/inheritance/candidates.hpp"
#include "analyses/reading/gates.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Inheritance {
  // What one run has already looked at.
  struct Searched {
    void forget_calls() {
      if (std::exchange(any_call, false)) calls.reset();
      last_draw = 0;
    }

    std::uint16_t last_draw = 0;  // One of `calls`, or 0. Its repeats need no hook.
    bool any_call = false;
    std::bitset<kBehaviourCount> calls;  // Since a gate last changed.
    std::bitset<table::kAllSettings> settings;
    FlatIndex reported;
  };

  static std::uint64_t needs_key(Thread& thread) {
    const std::uint64_t version = data_of<Candidates>(*thread.context).untouched.version();
    return thread.run == nullptr ? version << 16U
                                 : (version << 16U) | data_of<Searched>(*thread.run).last_draw;
  }
  static void ask(Thread& thread, Needs& needs);
  static void on(const BeforeCall& event);
  static void on(const RunBegan& event);

  static void on(const SettingTouched& event) {
    auto& searched = data_of<Searched>(event.run);
    if (searched.any_call && is_gate(event.setting)) searched.forget_calls();
  }
};

}  // namespace glstatewatch
