// Which functions leave their stub for the hook. platform/x86_64/stubs.S reads this.
#pragma once

#include <array>
#include <cstdint>

#include "calls/catalog.hpp"
#include "platform/stub_layout.h"
#include "process/stack.hpp"

namespace glstatewatch {

struct Arming {
  static constexpr std::uint8_t kByKey = 1;       // Only if `keys` has the low byte of the first argument.
  static constexpr std::uint8_t kUnlessHost = 2;  // See HostCalls.
  static constexpr std::uint8_t kAlways = 3;
  static constexpr std::uint8_t kBySite = 4;  // Unless the return address is a known render site.

  bool inside_begin = false;  // The stubs of glBegin and glEnd set this themselves.
  std::array<std::uint8_t, 256> keys{};
  std::array<std::uint8_t, (kBehaviourCount + 15) / 16 * 16> armed{};

  // Arms the calls that may have this effect.
  void add(const Effect& effect);
  void add(Role role);

  // What the stub decides. `key` is the first argument.
  [[nodiscard]] bool catches(std::uint16_t behaviour, std::uint32_t key) const {
    return armed[behaviour] == kByKey ? keys[key & 0xFFU] != 0 : armed[behaviour] != 0;
  }
};

extern "C" constinit thread_local Arming* glstatewatch_arming;

// While a hook runs, so that the shim's own calls and the driver's pass through.
extern constinit Arming nothing_armed;
extern constinit Arming everything_armed;
extern constinit Arming armed_unless_host;

// The stacks that have no selected code on them, which the stubs recognise by themselves.
struct HostCalls {
  struct Links {
    const Link* begin = &kNoLink;
    const Link* end = nullptr;
  };

  static constexpr Link kNoLink{};

  void add(const Stack& stack) {
    const Link& first = stack.links.front();
    stacks[(reinterpret_cast<std::uintptr_t>(first.slot) ^ first.value) % stacks.size()] = {
        &first, &first + stack.links.size()};
  }

  Arming* arming = nullptr;
  std::uint32_t unloadings_seen = unloadings;  // After another, an address may be selected code's.
  std::array<Links, GLSTATEWATCH_HOST_STACKS> stacks;
};

extern "C" constinit thread_local HostCalls* glstatewatch_host_calls;

// `for_indices` adds the calls that set one draw buffer or viewport.
const Arming& always_armed(bool for_indices);
const Arming& armed_in_regions();

}  // namespace glstatewatch
