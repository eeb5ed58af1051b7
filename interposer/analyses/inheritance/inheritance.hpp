// `inherited`: the host's state that a run's draw, clear, upload or read-back relies on.
#pragma once

#include "analyses/inheritance/candidates.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Inheritance {
  static void ask(Thread& thread, Needs& needs);
  static bool on(const SettledCall& event) {
    const auto* known = event.call.context().attachments.find<Candidates>();
    return known != nullptr && (!known->has_any_due(event.call) || known->gate_states.has_mode(event.call));
  }
  static bool on(const RepeatingCall& event) {
    return data_of<Candidates>(event.call.context()).require_arguments(event.call, event.repetition);
  }
  static bool on(const PassingCall& event) {
    return !data_of<Candidates>(event.call.context()).may_depend_on_arguments(event.call.behaviour_number);
  }
  static bool on(const RoutineCall& event) {
    on(BeforeCall{event.call});
    return true;
  }
  static bool on(const ScriptedCall& event);
  static void on(const BeforeCall& event);
  static void on(const LineFollowed& event);
  static void on(const ProgramEdited& event) {
    data_of<Candidates>(*event.thread.context).gate_states.note_edited_program();
  }
};

}  // namespace glstatewatch
