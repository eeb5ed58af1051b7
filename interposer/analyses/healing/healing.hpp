// --restore and --isolate.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Healing {
  static void on(const RunBegan& event);
  static void on(const RunEnding& event);
  static void on(const RunEnded& event);
  static void on(const RunJudged& event);
};

}  // namespace glstatewatch
