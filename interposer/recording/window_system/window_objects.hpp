// Follows the GLX and EGL calls that create and destroy contexts, surfaces, images and syncs.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct WindowObjects {
  static constexpr bool kWithoutContext = true;

  static void ask(Thread& thread, Needs& needs);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
};

}  // namespace glstatewatch
