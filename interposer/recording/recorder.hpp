// Fills the open run's log: reads each setting before its first write, and again after its last.
#pragma once

#include "recording/shortcuts/merging.hpp"
#include "recording/shortcuts/unit_binds.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Recorder {
  static constexpr bool kSteady = true;

  static std::uint64_t needs_key(Thread& thread) { return data_of<Indexing>(*thread.context).seen ? 1 : 0; }
  static void ask(Thread& thread, Needs& needs);
  // A call has a shortcut only under a plan for a run.
  [[gnu::always_inline]] static bool on(const SettledCall& event) {
    Call& call = event.call;
    const Shortcut* shortcut = call.shortcut;
    return shortcut != nullptr &&
           (take_settled_shortcut(call, *call.thread.run, *shortcut) ||
            (shortcut->has_several_parts() && merge_each_part(call, *call.thread.run, *shortcut)) ||
            (shortcut->kind == Shortcut::Kind::on_units &&
             merge_unit_binds(call, *call.thread.run, *shortcut)));
  }
  static bool on(const RoutineCall& event) {
    Run* run = event.call.thread.run;
    return run != nullptr && take_shortcut(event.call, *run);
  }
  static bool on(const PassingCall& event);
  static bool on(const RepeatingCall& event);
  static bool on(const ScriptedCall& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
  static void on(const RunBegan& event);
  static void on(const TouchFollowed& event);
  static void on(const RunsNeeded& /*event*/) {
    if (current_thread != nullptr) current_thread->catch_up_with_stubs();
  }

  // Whether a call has set a single draw buffer or viewport.
  struct Indexing {
    bool seen = false;
  };
};

// That a glBegin or a list is open can be read when nothing else can.
void settle_open_flags(Run& run);

// Returns whether the run's context is current, and could be read.
bool read_final_state(Thread& thread, Run& run);

}  // namespace glstatewatch
