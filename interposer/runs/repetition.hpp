// In a loop, a settled call comes again and again from one place, and needs the same few things each time.
// The stubs check and do those by themselves, until the next upset.
#pragma once

#include <cstddef>
#include <span>

#include "contexts/recent_objects.hpp"
#include "platform/arming.hpp"
#include "runs/repeats.hpp"

namespace glstatewatch {

// Each step fills in its part.
struct alignas(64) Repetition {
  // The stubs check links in pairs, and the first one before all. A later step may ask for more.
  void require_links(std::span<const Link> inner) {
    if (inner.size() == 1) return;
    links = &inner[inner.size() % 2];
    links_end = inner.data() + inner.size();
  }

  // For a bind, which creates the object in its second argument unless that is 0 or alive.
  void require_alive(RecentObjects& objects, ObjectType type) {
    recent_objects = &objects;
    type_start = RecentObjects::start_of(type);
    object_type = type;
  }

  // The same, but it must be an object with these notes.
  void require_noted(RecentObjects& objects, ObjectType type, RecentObjects::Notes wanted) {
    require_alive(objects, type);
    notes = wanted;
  }

  [[nodiscard]] bool has_its_notes(std::uintptr_t second) const {
    return notes.mask == 0 || recent_objects->has(object_type, static_cast<GLuint>(second), notes);
  }

  void require_first_argument(std::uint32_t value) { require_first_argument_from(value, 0); }
  void require_first_argument_from(std::uint32_t lowest, std::uint32_t above) {
    lowest_argument = lowest;
    arguments_above = above;
  }

  void require_second_argument(std::uint32_t value) {
    is_special = true;
    second_argument = value;
    second_mask = UINT32_MAX;
  }

  // It holds in the mode `from`, and leads to `base` plus the first argument times `factor`.
  void turn(std::uint64_t from, std::uint64_t base, std::uint64_t factor) {
    is_special = turns = true;
    mode = from;
    next_mode = base;
    mode_factor = factor;
  }

  // As far as the call's place and first two integers go.
  [[nodiscard]] bool fits(const std::uintptr_t* slot, std::uintptr_t address, std::uint32_t route,
                          std::uintptr_t first, std::uintptr_t second) const {
    return return_slot == slot && return_address == address && behaviour_and_route == route &&
           static_cast<std::uint32_t>(first) - lowest_argument <= arguments_above &&
           ((static_cast<std::uint32_t>(second) ^ second_argument) & second_mask) == 0;
  }

  [[nodiscard]] bool holds() const { return upsets != nullptr && *upsets == calm_at; }

  [[nodiscard]] bool is_for_calls_of(const Repetition& other) const {
    return mode == other.mode && links == other.links &&
           other.fits(return_slot, return_address, behaviour_and_route, lowest_argument, second_argument);
  }

  // False if it has too many.
  bool add_to(Repeats& writes) {
    if (repeats == nullptr) {
      repeats = &writes;
      return true;
    }
    if (more_count == more_repeats.size()) return false;
    is_special = true;
    more_repeats[more_count++] = &writes;
    return true;
  }

  // For a write. False if the stubs do not keep all of its arguments.
  bool keep_arguments_of(const Repeats::Source& call) {
    require_links(call.stack->links);
    source = call;
    has_floats = call.signature.places == Signature::kWithFloats;
    return has_floats || call.signature.places == Signature::kIntegers;
  }

  std::uint64_t mode = 0;  // Its Arming's.
  const std::uint64_t* upsets = nullptr;
  std::uint64_t calm_at = 0;
  const std::uintptr_t* return_slot = nullptr;
  std::uintptr_t return_address = 0;
  std::uint32_t behaviour_and_route = 0;
  std::uint32_t unloadings = 0;
  std::uint32_t lowest_argument = 0;  // These two bound the first integer.
  std::uint32_t arguments_above = UINT32_MAX;
  bool began_before = false;
  bool began_after = false;
  bool has_floats = false;
  bool is_line = false;     // See runs/draft.hpp.
  bool has_rival = false;   // The stubs try the one after it too.
  bool is_special = false;  // It has a second argument, a turn or more repeats.
  bool turns = false;
  std::uint8_t more_count = 0;
  const Link* links = nullptr;
  const Link* links_end = nullptr;
  RecentObjects* recent_objects = nullptr;
  RecentObjects::Notes notes;
  std::uint16_t type_start = 0;
  ObjectType object_type = ObjectType::none;
  Repeats* repeats = nullptr;
  Repeats::Source source{};

  std::uint32_t second_argument = 0;
  std::uint32_t second_mask = 0;
  std::uint64_t next_mode = 0;
  std::uint64_t mode_factor = 0;
  std::array<Repeats*, 5> more_repeats{};
};

// Of one context. A helper has several at one place, for its callers and keys, and two places may collide.
// Such rivals lie one after the other.
struct Repetitions {
  static constexpr std::uint32_t kMask = 1023;
  static constexpr std::size_t kMostRivals = 7;

  // False if it has too many rivals, which it then drops.
  bool add(const Repetition& call) {
    const std::uintptr_t key = reinterpret_cast<std::uintptr_t>(call.return_slot) ^ call.return_address;
    Repetition& first = all[((key >> GLSTATEWATCH_CODE_ALIGNMENT_BITS) + call.mode) & kMask];
    for (Repetition& place : std::span(&first, 1 + kMostRivals)) {
      if (!place.holds() || place.is_for_calls_of(call)) {
        const bool has_rival = place.has_rival && (&place)[1].holds();
        place = call;
        place.has_rival = has_rival;
        return true;
      }
      place.has_rival = true;
    }
    first.has_rival = false;
    return false;
  }

  std::array<Repetition, kMask + 2 + kMostRivals> all;
};

static_assert(sizeof(Repetition) == 3U << GLSTATEWATCH_REPETITION_THIRD_BITS &&
              offsetof(Repetition, mode) == GLSTATEWATCH_REPETITION_MODE &&
              offsetof(Repetition, upsets) == GLSTATEWATCH_UPSETS &&
              offsetof(Repetition, calm_at) == GLSTATEWATCH_CALM_AT &&
              offsetof(Repetition, return_slot) == GLSTATEWATCH_RETURN_SLOT &&
              offsetof(Repetition, return_address) == GLSTATEWATCH_RETURN_ADDRESS &&
              offsetof(Repetition, behaviour_and_route) == GLSTATEWATCH_ROUTE &&
              offsetof(Repetition, unloadings) == GLSTATEWATCH_UNLOADINGS &&
              offsetof(Repetition, lowest_argument) == GLSTATEWATCH_LOWEST_ARGUMENT &&
              offsetof(Repetition, arguments_above) == GLSTATEWATCH_ARGUMENTS_ABOVE &&
              offsetof(Repetition, began_before) == GLSTATEWATCH_BEGAN_BEFORE &&
              offsetof(Repetition, began_after) == GLSTATEWATCH_BEGAN_AFTER &&
              offsetof(Repetition, has_floats) == GLSTATEWATCH_HAS_FLOATS &&
              offsetof(Repetition, is_line) == GLSTATEWATCH_IS_LINE &&
              offsetof(Repetition, notes.value) == GLSTATEWATCH_NOTES &&
              offsetof(Repetition, notes.mask) == GLSTATEWATCH_NOTES_MASK && sizeof(ObjectType) == 1 &&
              offsetof(Repetition, links) == GLSTATEWATCH_LINKS &&
              offsetof(Repetition, links_end) == GLSTATEWATCH_LINKS_END &&
              offsetof(Repetition, recent_objects) == GLSTATEWATCH_RECENT_OBJECTS &&
              offsetof(Repetition, type_start) == GLSTATEWATCH_TYPE_START &&
              offsetof(Repetition, object_type) == GLSTATEWATCH_TYPE &&
              offsetof(Repetition, has_rival) == GLSTATEWATCH_HAS_RIVAL &&
              offsetof(Repetition, repeats) == GLSTATEWATCH_REPEATS &&
              offsetof(Repetition, source) == GLSTATEWATCH_SOURCE &&
              offsetof(Repetition, is_special) == GLSTATEWATCH_IS_SPECIAL &&
              offsetof(Repetition, turns) == GLSTATEWATCH_TURNS &&
              offsetof(Repetition, more_count) == GLSTATEWATCH_MORE_COUNT &&
              offsetof(Repetition, second_argument) == GLSTATEWATCH_SECOND_ARGUMENT &&
              offsetof(Repetition, second_mask) == GLSTATEWATCH_SECOND_MASK &&
              offsetof(Repetition, next_mode) == GLSTATEWATCH_NEXT_MODE &&
              offsetof(Repetition, mode_factor) == GLSTATEWATCH_MODE_FACTOR &&
              offsetof(Repetition, more_repeats) == GLSTATEWATCH_MORE_REPEATS);

}  // namespace glstatewatch
