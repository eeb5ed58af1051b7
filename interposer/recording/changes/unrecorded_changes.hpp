// Tells a context's StateChanges and UntouchedDefaults what the recorder does not. Between runs it follows
// the host's writes for as long as they are few, so that what was learned in one small run holds in the next.
#pragma once

#include "recording/changes/assigned_units.hpp"
#include "recording/changes/untouched_defaults.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct UnrecordedChanges {
  // Hooking this many costs about as much as learning everything anew.
  static constexpr unsigned kWritesFollowed = 48;

  struct OfContext {
    // After an outermost run or rerun.
    void follow_unless_resting(unsigned writes) {
      if (runs_to_rest == 0) {
        writes_left = writes;
      } else {
        --runs_to_rest;
      }
    }

    unsigned writes_left = 0;  // That the host may make before they are no longer followed.
    unsigned runs_to_rest = 0;
    unsigned last_rest = 0;
    std::uint32_t compiled_calls = 0;
    UntouchedDefaults untouched;
    AssignedUnits assigned;
  };

  static std::uint64_t needs_key(Thread& thread) {
    const auto& own = data_of<OfContext>(*thread.context);
    return (std::uint64_t{own.untouched.version()} << 1U) | (follows_host(thread) ? 1U : 0U);
  }
  // A script rests on the state, and not on how that is known.
  static std::uint64_t situation_key(Thread& thread) { return follows_host(thread) ? UINT64_MAX : 0; }
  static bool follows_host(Thread& thread) {
    return thread.run == nullptr && data_of<OfContext>(*thread.context).writes_left != 0;
  }
  static void ask(Thread& thread, Needs& needs);
  // Nobody has relied on what it writes since its last call.
  static bool on(const SettledCall& event) {
    const Call& call = event.call;
    OfContext& own = *call.context().attachments.find<OfContext>();
    if (call.thread.run != nullptr) return own.assigned.has(call);
    if (call.noted_in != call.context().changes.stretch() || own.writes_left <= 1 ||
        own.untouched.are_set_by(call.behaviour_number, call.number(0)))
      return false;
    --own.writes_left;
    return true;
  }
  static bool on(const RoutineCall& event);
  static bool on(const ScriptedCall& event);
  static void on(const LineFollowed& event);
  static void on(const BeforeCall& event);
  static void on(const RunBegan& event);
  static void on(const RunJudged& event);
  static void on(const RerunChanged& event) { event.thread.context->changes.note(event.setting); }
  static void on(const RunCutShort& event);
  static void on(const ContextSwitched& event);
};

inline UntouchedDefaults& untouched_defaults(Context& context) {
  return data_of<UnrecordedChanges::OfContext>(context).untouched;
}

}  // namespace glstatewatch
