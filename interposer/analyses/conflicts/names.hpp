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
  // Returns whether the name has a grave.
  bool note_made(Call& call, const ObjectKey& object);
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

  void check_deleted(Call& call, ObjectType type, std::uint64_t name, Grave& grave);
  void check_elsewhere(Call& call, ObjectType type, std::uint64_t name, const ObjectFacts& here) const;

  std::unordered_set<std::uint64_t> births_;  // Those that the process's list has.
  std::unordered_map<std::uint64_t, Each<bool>> users_;
  std::unordered_map<std::uint64_t, Grave> graves_;
  std::deque<std::uint64_t> burials_;
  std::uint32_t fresh_in_ = 0;     // The last spell in which a party deleted what the other knew.
  std::uint32_t made_by_sdk_ = 0;  // A bit for each type.
};

}  // namespace glstatewatch
