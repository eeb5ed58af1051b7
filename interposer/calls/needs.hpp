// The calls that one step needs to see.
#pragma once

#include <bitset>
#include <initializer_list>

#include "calls/catalog.hpp"
#include "platform/arming.hpp"

namespace glstatewatch {

struct Needs {
  // Whether a stub can tell by the first argument that a call lacks the effect.
  static bool is_by_key(const Effect& effect) {
    return effect.tests[0].argument == 0 && !effect.tests[0].bits;
  }

  // The calls that may have this effect.
  void add(const Effect& effect);
  void add_writes_of(SettingNumber setting);
  void add_by_key(std::uint16_t behaviour, std::uint32_t key) {
    filter.keys[key & 0xFFU] = 1;
    filter.flags[behaviour] |= CallFilter::kByKey;
  }
  void add(std::initializer_list<Role> roles);
  void add(const Needs& other) { filter.add(other.filter); }

  template <class Predicate>
  void add_where(Predicate wanted, std::uint8_t flag = CallFilter::kAlways) {
    for (std::size_t number = 0; number < kBehaviourCount; ++number) {
      if (wanted(kBehaviours[number])) filter.flags[number] |= flag;
    }
  }

  void add_every_call() { filter.flags.fill(CallFilter::kAlways); }
  void add_every_gl_call() {
    add_where([](const Behaviour& behaviour) { return behaviour.is_gl; });
  }

  // These cause no hook, but are wanted where another step's needs do.
  void add_if_hooked(std::initializer_list<Role> roles);

  CallFilter filter;
  std::bitset<kBehaviourCount> if_hooked;

  // Every call that is not inert, except from a stack that is in the thread's HostStacks.
  bool all_but_known_host_calls = false;
  // The same, except from its GuestSites.
  bool all_but_known_guest_calls = false;
};

}  // namespace glstatewatch
