// Which functions leave their stub for the hook. entry/stubs.S reads this.
#pragma once

#include <array>
#include <cstdint>

#include "watch/calls.hpp"

namespace glstatewatch {

struct Arming {
  static constexpr std::uint8_t kByKey = 1;  // Only if `keys` has the low byte of the first argument.
  static constexpr std::uint8_t kAlways = 3;

  bool inside_begin = false;  // The stubs of glBegin and glEnd set this themselves.
  std::array<std::uint8_t, 256> keys{};
  std::array<std::uint8_t, (kBehaviourCount + 15) / 16 * 16> armed{};

  // Arms the calls that may have this effect.
  void add(const Effect& effect);
  void add(Role role);
};

extern "C" constinit thread_local Arming* glstatewatch_arming;

// While a hook runs, so that the shim's own calls and the driver's pass through.
extern constinit Arming nothing_armed;
extern constinit Arming everything_armed;

const Arming& always_armed();
const Arming& armed_in_regions();

}  // namespace glstatewatch
