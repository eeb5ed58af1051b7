// An overlay stands between the program and GL's swap. Its calls may pass the shim by, so its run begins at
// the swap itself, and ends like any other of selected code.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Overlays {
  static void ask(Thread& thread, Needs& needs);
  static void on(const CallArrives& event);
  static void on(const RunEnding& event);
  static void on(const StacksForgotten& event);
};

}  // namespace glstatewatch
