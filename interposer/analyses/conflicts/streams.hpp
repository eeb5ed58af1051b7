// Programs make and delete some objects by the hundred in each frame. Between spells, nothing is noted of
// those.
#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>

#include "runs/call.hpp"

namespace glstatewatch {

inline bool is_made_by(Party party, const ObjectFacts& object) {
  return object.origin && (object.origin->run != 0) == (party == Party::sdk);
}

// For a deletion of an object whose making was not noted. No buffer's or fence's is, between spells.
inline bool has_outlived_its_stream(const Call& call, const ObjectFacts& object) {
  return object.key.type != ObjectType::buffer && object.key.type != ObjectType::sync && object.origin &&
         !is_made_by(call.party, object);
}

// Of one context.
class Streams {
 public:
  // For an object that the call has made. Whether its place has made many, and they do not live long.
  bool takes(const Call& call, ObjectType type) {
    OfType& own = of(call, type);
    if (own.busy_maker != call.return_address() && !is_busy(call, own)) return false;
    if (type == ObjectType::buffer) return true;
    if (own.young_deaths == 0) return false;
    --own.young_deaths;
    return true;
  }

  void note_deletion(const Call& call, const Object& object) {
    constexpr std::uint32_t kMostAhead = 4096;
    OfType& own = of(call, object.key.type);
    if (is_made_by(call.party, object) &&
        object.key.generation > old_[is_shared(object.key.type) ? 0 : 1].back() &&
        own.young_deaths != kMostAhead)
      ++own.young_deaths;
  }

  void note_frame(Context& context) {
    for (Generations& each : old_) std::shift_right(each.begin(), each.end(), 1);
    old_[0].front() = context.share->objects.generation();
    old_[1].front() = context.containers.generation();
  }

 private:
  using Generations = std::array<std::uint64_t, 4>;  // At the ends of the last frames.

  struct OfType {
    std::uintptr_t busy_maker = 0;  // One of the places that are past their limit.
    std::uint32_t young_deaths = 0;
  };

  OfType& of(const Call& call, ObjectType type) {
    return of_type_[static_cast<std::size_t>(type)][static_cast<std::size_t>(call.party)];
  }

  [[gnu::noinline]] bool is_busy(const Call& call, OfType& own) {
    constexpr unsigned kObjectsFromOnePlace = 256;
    if (++made_at_[call.return_address()] <= kObjectsFromOnePlace) return false;
    own.busy_maker = call.return_address();
    return true;
  }

  std::array<Generations, 2> old_{};  // Of shared objects, and of containers.
  std::array<std::array<OfType, 2>, kObjectTypes> of_type_{};
  std::unordered_map<std::uintptr_t, unsigned> made_at_;
};

}  // namespace glstatewatch
