// Learns which libraries render outside regions. Such a one is an engine, and its objects are the host's.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Engines {
  static constexpr bool kSteady = true;

  static std::uint64_t needs_key(Thread& /*thread*/) {
    return matters.load(std::memory_order_relaxed) ? 1 : 0;
  }

  static void ask(Thread& thread, Needs& needs) {
    if (thread.party() != Party::host) return;
    for (std::size_t number = 0; number < kBehaviourCount; ++number)
      needs.if_hooked[number] = kBehaviours[number].renders;
    if (matters) needs.add_where([](const Behaviour& each) { return each.renders; }, CallFilter::kBySite);
  }

  static bool on(const SettledCall& event) { return is_passed_site(event.call.return_address()); }
  static bool on(const RoutineCall& event) {
    on(BeforeCall{event.call});
    return true;
  }

  static void on(const BeforeCall& event) {
    if (!pass_site(event.call.return_address())) return;
    const Module* module = event.call.stack().caller();
    if (module == nullptr) return;
    if (!journal().has_regions) {
      module->rendered_before_regions = true;
    } else if (!module->renders_between_regions && !module->renders_between_regions.exchange(true)) {
      journal().reveal_findings_about(*module);
    }
  }

  static void on(const ObjectMade& event) {
    const Origin& origin = *event.object.origin;
    if (origin.run == 0 && origin.creator != nullptr && !origin.creator->is_executable && !matters) {
      matters = true;
      event.call.keys_changed = KeysChanged::any;
    }
  }

  // Rendering before the first region proves less than rendering after it, so each place is noted again.
  static void on(const FirstRegion& /*event*/) { forget_passed_sites(); }

  // Only once a library has created objects outside regions.
  static inline constinit std::atomic<bool> matters = false;
};

}  // namespace glstatewatch
