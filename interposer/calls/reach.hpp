// Which instances of a setting an effect reaches, given a call's arguments.
#pragma once

#include <algorithm>
#include <optional>

#include "access.hpp"
#include "calls/invocation.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

inline bool applies(const Effect& effect, const Invocation& call, const table::Driver& driver) {
  if (driver.placements[effect.setting].end == 0) return false;
  for (const Test& test : effect.tests) {
    if (test.argument == kNoArgument) break;
    // Between glBegin and glEnd a matrix call is an error, and so is asking for the mode.
    if (test.argument == kMatrixMode && (!driver.compatibility || *driver.hooked.inside_begin)) return false;
    const std::uint32_t value =
        test.argument == kMatrixMode ? driver.integer(GL_MATRIX_MODE) : call.number(test.argument);
    if (!test.is_passed_by(value)) return false;
  }
  return true;
}

Slice search_keyed_effects(const Invocation& call);

// Remembers searches among a behaviour's keyed effects, which would take several cache misses again.
class EffectFinder {
 public:
  // Calls `visit` for each write and save that the call makes.
  template <class Visit>
  void for_each(const Invocation& call, const table::Driver& driver, Visit visit) {
    for_each_possible(call, [&](const Effect& effect) {
      if (applies(effect, call, driver)) visit(effect);
    });
  }

  // The same by the key alone, without asking the driver.
  template <class Visit>
  void for_each_possible(const Invocation& call, Visit visit) {
    for (const Slice slice :
         {call.behaviour.keyed.count == 0 ? Slice{} : keyed(call), call.behaviour.unkeyed}) {
      for (const Effect& effect : effects_in(slice)) visit(effect);
    }
  }

 private:
  struct Search {
    std::uint64_t behaviour_and_key = UINT64_MAX;
    Slice effects{};
  };

  Slice keyed(const Invocation& call) {
    const std::uint64_t wanted =
        (std::uint64_t{call.behaviour_number} << 32U) | call.number(call.behaviour.key_argument);
    Search& known = searches_[mix(0, wanted) % searches_.size()];
    if (known.behaviour_and_key != wanted) known = {wanted, search_keyed_effects(call)};
    return known.effects;
  }

  std::array<Search, 64> searches_;
};

struct Indices {
  std::uint32_t first = 0;
  std::uint32_t end = 0;

  [[nodiscard]] bool contains(std::uint32_t index) const { return index >= first && index < end; }
};

inline Indices all_indices(const table::Driver& driver, SettingNumber setting) {
  return {driver.placements[setting].first, driver.placements[setting].end};
}

// Indices that the context lacks are left out.
inline Indices indices_of(const Effect& effect, const Invocation& call, const table::Driver& driver,
                          table::Units& units) {
  const Indices all = all_indices(driver, effect.setting);
  std::uint64_t first = 0;
  std::uint64_t count = 1;
  switch (effect.index) {
    case IndexFrom::all:
      return all;
    case IndexFrom::first:
      break;
    case IndexFrom::argument:
      first = call.number(effect.index_argument) - effect.index_base;
      if (effect.count_argument != kNoArgument) count = call.number(effect.count_argument);
      break;
    case IndexFrom::active_unit:
    case IndexFrom::client_unit:
      first = units.active(table::kSettings[effect.setting].spread);
  }
  const auto clamp = [&](std::uint64_t index) {
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(index, all.first, all.end));
  };
  return {clamp(first), clamp(first + count)};
}

// The object that holds the state. Empty if the arguments name none.
std::optional<table::Place> object_of(const Effect& effect, const Invocation& call,
                                      const table::Driver& driver, table::Units& units);

}  // namespace glstatewatch
