#include "platform/arming.hpp"

#include <cstddef>

namespace glstatewatch {
namespace {

constinit bool unused_flag = false;

constexpr Arming all_flags(std::uint8_t flag) {
  Arming arming;
  arming.inside_begin = &unused_flag;
  arming.filter.flags.fill(flag);
  return arming;
}

}  // namespace

static_assert(offsetof(Arming, inside_begin) == GLSTATEWATCH_INSIDE_BEGIN &&
              offsetof(Arming, for_host) == GLSTATEWATCH_FOR_HOST &&
              offsetof(Arming, repetitions) == GLSTATEWATCH_REPETITIONS &&
              offsetof(Arming, repetition_mask) == GLSTATEWATCH_REPETITION_MASK &&
              offsetof(Arming, mode) == GLSTATEWATCH_MODE && offsetof(Arming, filter.keys) == 0 &&
              offsetof(Arming, filter.flags) == GLSTATEWATCH_FLAGS && offsetof(GuestSites, entry) == 0 &&
              offsetof(GuestSites, visit) == GLSTATEWATCH_VISIT &&
              offsetof(GuestSites, sites) == GLSTATEWATCH_GUEST_SITES &&
              offsetof(HostStacks, unloadings_seen) == 0 &&
              offsetof(HostStacks, sites) == GLSTATEWATCH_STACKS && sizeof(Link) == GLSTATEWATCH_LINK_SIZE);

constinit const std::array<std::uintptr_t, 16> kNoRepetition{};
constinit const Arming kNothingArmed = all_flags(0);
constinit const Arming kInRealCall = all_flags(CallFilter::kAlways);
constinit const Arming kEverythingArmed = all_flags(CallFilter::kAlways);

extern "C" {
constinit thread_local const Arming* glstatewatch_arming = &kEverythingArmed;
constinit thread_local HostStacks* glstatewatch_host_stacks = nullptr;
constinit thread_local GuestSites* glstatewatch_guest_sites = nullptr;
[[gnu::used]] constinit std::array<std::atomic<std::uintptr_t>, GLSTATEWATCH_SITES>
    glstatewatch_passed_sites{};
}

namespace {

std::atomic<std::uintptr_t>& place_of_site(std::uintptr_t site) {
  return glstatewatch_passed_sites[(site >> GLSTATEWATCH_CODE_ALIGNMENT_BITS) % GLSTATEWATCH_SITES];
}

}  // namespace

bool is_passed_site(std::uintptr_t site) {
  return place_of_site(site).load(std::memory_order_relaxed) == site;
}

bool pass_site(std::uintptr_t site) {
  if (is_passed_site(site)) return false;
  place_of_site(site).store(site, std::memory_order_relaxed);
  return true;
}

void forget_passed_sites() {
  for (std::atomic<std::uintptr_t>& site : glstatewatch_passed_sites) {
    if (site.load(std::memory_order_relaxed) != 0) site.store(0, std::memory_order_relaxed);
  }
}

}  // namespace glstatewatch
