// `latent`: state that a run set without saving it, and that happens to end as it began.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Latent {
  static void on(const RunEnded& event);
};

}  // namespace glstatewatch
