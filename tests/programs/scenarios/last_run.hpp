// One run a frame, of which the last may go wrong.
#pragma once

#include "scene.hpp"

namespace scene {

// The case's first argument says how many runs go well.
template <class Host, class Sdk>
void play(Host host, Sdk sdk) {
  for (int frame = 0; frame <= cases::number(0); ++frame) {
    host();
    GLSTATEWATCH_BEGIN("sdk");
    sdk(frame == cases::number(0));
    GLSTATEWATCH_END();
    if (frame != cases::number(0)) swap();
  }
}

}  // namespace scene
