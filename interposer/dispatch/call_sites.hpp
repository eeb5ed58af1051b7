// What a thread keeps for each place that calls GL under a plan.
#pragma once

#include <array>
#include <optional>

#include "dispatch/plan.hpp"

namespace glstatewatch {

struct CallSite;
using Offer = void* (*)(CallSite&, StepSet);

// The argument that decides which steps ask for a call and what it sets.
struct SiteKey {
  static SiteKey of(const CallFrame& frame, std::uint16_t number, const Plan& plan) {
    const Behaviour& behaviour = kBehaviours[number];
    if (behaviour.key_argument == kNoArgument && plan.askers[number].by_key == 0) return {};
    const std::uint8_t place = CallFrame::place_of(
        behaviour.key_argument == kNoArgument ? 0 : behaviour.key_argument, behaviour.floats);
    return {static_cast<std::uint32_t>(frame.at(place)), UINT32_MAX, place};
  }

  [[nodiscard]] bool exists() const { return mask != 0; }
  [[nodiscard]] bool is_in(const CallFrame& frame) const {
    return ((static_cast<std::uint32_t>(frame.at(place)) ^ value) & mask) == 0;
  }

  std::uint32_t value = 0;
  std::uint32_t mask = 0;
  std::uint8_t place = 0;
};

struct alignas(64) CallSite {
  [[nodiscard]] bool fits(const CallFrame& other, std::uint32_t route, const Arming& arming) const {
    return frame == &other && behaviour_and_route == route && plan == arming.key &&
           unloadings == glstatewatch::unloadings.load(std::memory_order_relaxed) && key.is_in(other);
  }

  const CallFrame* frame = nullptr;
  std::uint64_t plan = 0;  // Its key.
  std::uint32_t behaviour_and_route = 0;
  std::uint32_t unloadings = 0;
  SiteKey key;
  StepSet askers = 0;
  Offer offer = nullptr;
  const std::uint64_t* upsets =
      nullptr;                   // The count that a repetition would rest on. Null if it can have none.
  std::uint64_t settled_at = 0;  // By that count.

  std::uint16_t tries_to_skip = 0;  // At making one.
  std::optional<Call> call;
};

// A new site is an upset, so two in one loop must not keep taking each other's place. Each has two places,
// and the second tells a helper's keys apart.
class CallSites {
 public:
  CallSite& first_place(const CallFrame& frame, std::uint32_t behaviour_and_route, const Arming& plan) {
    constexpr std::uint32_t kSpread = 0x9E3779B1U;
    return sites_[(static_cast<std::uint32_t>(sum_of(frame, behaviour_and_route, plan)) * kSpread) >>
                  (32 - kBits)];
  }

  CallSite& second_place(const CallFrame& frame, std::uint32_t behaviour_and_route, const Plan& plan) {
    const SiteKey key = SiteKey::of(frame, behaviour_and_route >> 16U, plan);
    return sites_[mix(mix(0, sum_of(frame, behaviour_and_route, plan)), key.value) % sites_.size()];
  }

  // Chosen by chance where it is taken, so that those who compete soon find places apart.
  CallSite& place_for_new(const CallFrame& frame, std::uint32_t behaviour_and_route, const Plan& plan) {
    CallSite& first = first_place(frame, behaviour_and_route, plan);
    return first.frame == nullptr || mix(0, ++displaced_) % 2 == 0
               ? first
               : second_place(frame, behaviour_and_route, plan);
  }

  void forget() {
    for (CallSite& site : sites_) site.frame = nullptr;
  }

 private:
  static constexpr unsigned kBits = 11;

  static std::uintptr_t sum_of(const CallFrame& frame, std::uint32_t behaviour_and_route,
                               const Arming& plan) {
    return *frame.return_slot() + (8 * reinterpret_cast<std::uintptr_t>(&frame)) +
           reinterpret_cast<std::uintptr_t>(&plan) + behaviour_and_route;
  }

  std::array<CallSite, std::size_t{1} << kBits> sites_;
  std::uint64_t displaced_ = 0;
};

}  // namespace glstatewatch
