// Regions between glstatewatch_begin and glstatewatch_end.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Markers {
  static constexpr bool kWithoutContext = true;

  static void ask(Thread& /*thread*/, Needs& needs) { needs.add({Role::region_begin, Role::region_end}); }
  static bool on(const RoutineCall& event);
  static void on(const CallArrives& event);
  static void on(const RunCutShort& event);
};

}  // namespace glstatewatch
