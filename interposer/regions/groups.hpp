// Regions from the debug groups that --group selects.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Groups {
  static void ask(Thread& thread, Needs& needs);

  // The pop and the push belong to the code around the region.
  static void on(const CallArrives& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
};

}  // namespace glstatewatch
