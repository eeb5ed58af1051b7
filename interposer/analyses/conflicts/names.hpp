// `bad_name`: a name is used that is not, in this context, the object that its user made.
#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "analyses/conflicts/contents.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

// The names of a share group, or the containers of a context. The caller holds the group's lock.
class Names {
 public:
  // These two take no lock. Whether anything may have been noted of the object, or of an earlier one of its
  // name.
  [[nodiscard]] bool may_know(const ObjectKey& object) const {
    return object.generation <= std::max(met_generation_.load(std::memory_order_relaxed),
                                         of(object.type).generation.load(std::memory_order_relaxed));
  }
  [[nodiscard]] bool may_have_grave(const ObjectKey& object) const {
    return object.name <= of(object.type).grave.load(std::memory_order_relaxed);
  }

  // A call may use any object up to this one.
  void note_meeting(std::uint64_t generation) {
    met_generation_.store(generation, std::memory_order_relaxed);
  }

  void note_made(Call& call, const ObjectKey& object, bool is_stream);
  void note_deleted(Call& call, const ObjectFacts& object);

  // The call has the name among its arguments.
  void check(Call& call, ObjectType type, std::uint64_t name);

  // The call reaches the object through a container of its party's own.
  void check_held(Call& call, ObjectType type, std::uint64_t name);

  [[nodiscard]] bool has_fresh_graves() const;

 private:
  // For each party.
  template <class Item>
  using Each = std::array<Item, 2>;

  struct Grave {
    Act deed;
    Party deleter = Party::host;
    std::optional<Party> maker;
    std::uint64_t run = 0;
    std::uint32_t spell = 0;
    Each<bool> knew{};  // Made or used the object, and has not been given the name again.
  };

  // The highest that anything was noted of.
  struct Highest {
    std::atomic<std::uint64_t> generation = 0;
    std::atomic<std::uint64_t> grave = 0;  // A name.
  };

  [[nodiscard]] const Highest& of(ObjectType type) const { return highest_[static_cast<std::size_t>(type)]; }
  Highest& of(ObjectType type) { return highest_[static_cast<std::size_t>(type)]; }

  void check_deleted(Call& call, ObjectType type, std::uint64_t name, Grave& grave);
  void check_elsewhere(Call& call, ObjectType type, std::uint64_t name, const ObjectFacts& here) const;

  std::atomic<std::uint64_t> met_generation_ = 0;
  std::array<Highest, kObjectTypes> highest_;
  std::unordered_set<std::uint64_t> births_;  // Those that the process's list has.
  std::unordered_map<std::uint64_t, Each<bool>> users_;
  std::unordered_map<std::uint64_t, Grave> graves_;
  std::deque<std::uint64_t> burials_;
  std::uint32_t fresh_in_ = 0;     // The last spell in which a party deleted what the other knew.
  std::uint32_t made_by_sdk_ = 0;  // A bit for each type.
};

}  // namespace glstatewatch
