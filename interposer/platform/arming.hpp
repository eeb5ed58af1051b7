// What the stubs read to decide whether a call leaves them for the hook. dispatch/ fills it in.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "call_counts.h"
#include "platform/link.hpp"
#include "platform/stub_layout.h"

namespace glstatewatch {

// Functions that the shim need not tell apart share a behaviour, and with it a flag here.
inline constexpr std::size_t kBehaviourCount = GLSTATEWATCH_BEHAVIOURS;

// A set of calls. The flags are such that the union of two sets is their bitwise or.
struct CallFilter {
  static constexpr std::uint8_t kByKey = 1;  // Only if `keys` has the low byte of the first argument.
  static constexpr std::uint8_t kAlways = GLSTATEWATCH_ALWAYS;
  static constexpr std::uint8_t kBySite =
      GLSTATEWATCH_BY_SITE;  // Unless the return address is a passed site.

  // An Arming has these too. The first two catch all calls but those from HostStacks, which pass or go on to
  // `for_host`. The bits from the last on stand in for kByKey, and must meet those in `keys`.
  static constexpr std::uint8_t kHostPasses = GLSTATEWATCH_HOST_PASSES;
  static constexpr std::uint8_t kHostGoesOn = GLSTATEWATCH_HOST_GOES_ON;
  static constexpr std::uint8_t kLine = GLSTATEWATCH_LINE;  // In a rerun, this stands in for kAlways.
  static constexpr std::uint8_t kGuestPasses = GLSTATEWATCH_GUEST_PASSES;  // kAlways, but for GuestSites.
  static constexpr std::uint8_t kFirstKeyBit = GLSTATEWATCH_FIRST_KEY_BIT;

  // `key` is the first argument.
  [[nodiscard]] bool catches(std::uint16_t behaviour, std::uint32_t key) const {
    return flags[behaviour] == kByKey ? keys[key & 0xFFU] != 0 : flags[behaviour] != 0;
  }

  void add(const CallFilter& other) {
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] |= other.keys[i];
    for (std::size_t i = 0; i < flags.size(); ++i) flags[i] |= other.flags[i];
  }

  std::array<std::uint8_t, 256> keys{};
  std::array<std::uint8_t, kBehaviourCount> flags{};
};

// Stands for a table of one, which fits no call.
extern constinit const std::array<std::uintptr_t, 16> kNoRepetition;

struct alignas(256) Arming {
  static constexpr std::uint64_t kOnlyMode = 1;  // Of a rerun's, and of all others that are not derived.

  mutable CallFilter filter;
  bool* inside_begin = nullptr;  // The stubs of glBegin and glEnd set it when they pass the call.
  const Arming* for_host = nullptr;
  mutable const void* repetitions = &kNoRepetition;  // See runs/repetition.hpp.
  std::uint32_t repetition_mask = 0;
  std::uint16_t begins_reruns = UINT16_MAX;  // The begin marker's behaviour, if one step alone asks for it.
  mutable std::uint64_t mode = kOnlyMode;    // See runs/modes.hpp. No two that are derived have the same.
  mutable std::uint64_t mode_seen = kOnlyMode;  // By the last hook.
  std::uint64_t key = 0;                        // Tells it from all others that are derived.
  bool is_for_rerun = false;                    // Then `repetitions` is the next line of the script.
};

extern "C" constinit thread_local const Arming* glstatewatch_arming;

// While a hook runs, so that the shim's own calls and the driver's pass through.
extern constinit const Arming kNothingArmed;

// While a hook makes the program's call. It catches every call, since that one may never return.
extern constinit const Arming kInRealCall;

// Until the thread's next hook works out what is needed.
extern constinit const Arming kEverythingArmed;

// The stacks that are known to be the host's, which the stubs recognise by themselves.
struct HostStacks {
  // `callers` are checked until one differs, which must be kEnd.
  struct alignas(1U << GLSTATEWATCH_HOST_SITE_SIZE_BITS) Site {
    const std::uintptr_t* return_slot = nullptr;
    std::uintptr_t return_address = 0;
    const Link* callers = nullptr;
  };

  static constexpr std::uintptr_t kEndMark = GLSTATEWATCH_END_OF_LINKS;
  static constexpr Link kEnd{&kEndMark, 0};

  static std::size_t position_of(const Link& first) {
    const std::uintptr_t key = reinterpret_cast<std::uintptr_t>(first.slot) ^ first.value;
    return (key >> GLSTATEWATCH_CODE_ALIGNMENT_BITS) % GLSTATEWATCH_HOST_STACKS;
  }

  std::uint32_t unloadings_seen = unloadings;  // After another, an address may be an SDK's.
  std::array<Site, GLSTATEWATCH_HOST_STACKS> sites;
};

// The places in a guest's own code that call GL. A call from one is the guest's whoever has led there, so it
// belongs to the open run for as long as the guest has not returned. A return address can survive in a later
// frame's unused bytes, so each place is known at one depth, under one entry.
struct GuestSites {
  static constexpr std::array<Link, 2> kNoEntry{HostStacks::kEnd, HostStacks::kEnd};

  void add(const std::uintptr_t* return_slot) {
    sites[position_of(key_of(return_slot))] = key_of(return_slot);
  }

  [[nodiscard]] bool has(const std::uintptr_t* return_slot) const {
    return sites[position_of(key_of(return_slot))] == key_of(return_slot) && entry[0].is_unchanged();
  }

  [[nodiscard]] std::uintptr_t key_of(const std::uintptr_t* return_slot) const {
    return ((reinterpret_cast<std::uintptr_t>(return_slot) * GLSTATEWATCH_DEPTH_FACTOR) + *return_slot) ^
           visit;
  }

  static std::size_t position_of(std::uintptr_t key) {
    return (key >> GLSTATEWATCH_CODE_ALIGNMENT_BITS) % GLSTATEWATCH_GUEST_SITE_COUNT;
  }

  std::array<Link, 2> entry = kNoEntry;  // Where the open run's guest will return. A repetition checks pairs.
  std::uintptr_t visit = 0;              // A hash of that and of the guest.
  std::array<std::uintptr_t, GLSTATEWATCH_GUEST_SITE_COUNT> sites{};
};

// These must be set before a flag refers to them.
extern "C" constinit thread_local HostStacks* glstatewatch_host_stacks;
extern "C" constinit thread_local GuestSites* glstatewatch_guest_sites;

// Lets calls that return to `site` pass kBySite. False if they already did.
bool pass_site(std::uintptr_t site);
bool is_passed_site(std::uintptr_t site);
void forget_passed_sites();

}  // namespace glstatewatch
