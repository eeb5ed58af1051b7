#include "platform/arming.hpp"

#include <cstddef>
#include <vector>

#include "support/options.hpp"

namespace glstatewatch {

static_assert(offsetof(Arming, keys) == 1 && offsetof(Arming, armed) == 257, "stubs.S has these offsets");

static_assert(offsetof(HostCalls, unloadings_seen) == 8 && offsetof(HostCalls, stacks) == 16);

constexpr Arming all_armed(std::uint8_t how) {
  Arming arming;
  arming.armed.fill(how);
  return arming;
}

constinit Arming nothing_armed;
constinit Arming everything_armed = all_armed(Arming::kAlways);
constinit Arming armed_unless_host = all_armed(Arming::kUnlessHost);

extern "C" {
constinit thread_local Arming* glstatewatch_arming = &everything_armed;
constinit thread_local HostCalls* glstatewatch_host_calls = nullptr;
}

void Arming::add(const Effect& effect) {
  const Test& first = effect.tests[0];
  const bool by_key = first.slot == 0 && !first.bits;
  if (by_key) keys[first.value & 0xFFU] = 1;
  armed[effect.behaviour] |= by_key ? kByKey : kAlways;
}

void Arming::add(Role role) {
  static const auto& kOfRole = *[] {
    auto* lists =
        new std::array<std::vector<std::size_t>, static_cast<std::size_t>(Role::release_thread) + 1>;
    for (std::size_t number = 0; number < kBehaviourCount; ++number) {
      (*lists)[static_cast<std::size_t>(kBehaviours[number].role)].push_back(number);
    }
    return lists;
  }();
  for (const std::size_t number : kOfRole[static_cast<std::size_t>(role)]) armed[number] = kAlways;
}

const Arming& always_armed(bool for_indices) {
  static const std::array<Arming, 2> kArmings = [] {
    std::array<Arming, 2> armings;
    const Role first = options().groups.empty() ? Role::generate : Role::push_group;
    for (std::size_t number = 0; number < kBehaviourCount; ++number) {
      if (kBehaviours[number].role >= first) armings[0].armed[number] = Arming::kAlways;
      armings[1].armed[number] =
          kBehaviours[number].sets_one_of_many ? Arming::kAlways : armings[0].armed[number];
    }
    return armings;
  }();
  return kArmings[for_indices ? 1 : 0];
}

const Arming& armed_in_regions() {
  static const Arming kArming = [] {
    Arming arming;
    for (std::size_t number = 0; number < kBehaviourCount; ++number) {
      const Behaviour& behaviour = kBehaviours[number];
      const bool matters = behaviour.role != Role::none || behaviour.renders ||
                           behaviour.keyed.count + behaviour.unkeyed.count + behaviour.consumed.count != 0;
      if (matters) arming.armed[number] = Arming::kAlways;
    }
    return arming;
  }();
  return kArming;
}

}  // namespace glstatewatch
