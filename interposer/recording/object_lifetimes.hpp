// Follows the creation and deletion of objects.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct ObjectLifetimes {
  static constexpr bool kSteady = true;

  // Deleted, but alive while it is current.
  struct DoomedProgram {
    std::optional<ObjectFacts> object;
  };

  static std::uint64_t needs_key(Thread& thread) {
    return data_of<DoomedProgram>(*thread.context).object ? 1 : 0;
  }
  static void ask(Thread& thread, Needs& needs);
  static bool on(const RoutineCall& event);
  static bool on(const SettledCall& event) {
    Call& call = event.call;
    if (call.behaviour.role != Role::bind) return false;
    const ObjectType type = call.behaviour.object_type;
    return call.number(1) == 0 || call.context().objects(type).recent.is_alive(type, call.number(1));
  }
  static bool on(const RepeatingCall& event) {
    const ObjectType type = event.call.behaviour.object_type;
    event.repetition.require_alive(event.call.context().objects(type).recent, type);
    return true;
  }
  static bool on(const ScriptedCall& event) {
    return event.call.behaviour.role == Role::bind && on(RepeatingCall{event.call, event.line.repetition});
  }
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
};

}  // namespace glstatewatch
