// `state` and `object_state`: what differs after a run.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Leaks {
  static void on(const RunEnded& event);
};

}  // namespace glstatewatch
