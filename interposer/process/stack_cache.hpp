// Recognises a stack that was unwound before, by comparing the return addresses in their known places.
#pragma once

#include <memory>
#include <vector>

#include "process/flat_index.hpp"
#include "process/stack.hpp"

namespace glstatewatch {

// For one thread. `Noted` is a Stack with room for what its user has worked out about it.
template <class Noted>
class StackCache {
 public:
  // A stack is filed under its links up to the first in which it differed from one already known.
  Noted& find(const std::uintptr_t* return_slot) {
    std::uint64_t key = extend(0, return_slot);
    for (std::uint32_t position = 0; (position = index_.find(key)) != FlatIndex::kAbsent;) {
      Noted& known = *stacks_[position];
      const Link* link = known.links.data();
      const Link* const end = link + known.links.size();
      while (link != end && *link->slot == link->value) ++link;
      if (link == end) return known;
      key = extend(key, link->slot);
    }
    return add(key, return_slot);
  }

  // Forgets the stacks if a library was unloaded, or frees them if they are many and none is in use.
  // Returns whether it did.
  bool tidy(bool may_free) {
    const std::uint32_t now = unloadings.load(std::memory_order_relaxed);
    const bool frees = may_free && stacks_.size() >= kMostStacks;
    if (now == unloadings_ && !frees) [[likely]] {
      return false;
    }
    unloadings_ = now;
    index_.clear();
    if (frees) stacks_.clear();
    return true;
  }

 private:
  static constexpr std::size_t kMostStacks = 16384;

  static std::uint64_t extend(std::uint64_t key, const std::uintptr_t* slot) {
    return mix(mix(key, reinterpret_cast<std::uintptr_t>(slot)), *slot);
  }

  [[gnu::noinline]] Noted& add(std::uint64_t key, const std::uintptr_t* return_slot) {
    auto stack = std::make_unique<Noted>();
    static_cast<Stack&>(*stack) = unwind_from(return_slot);
    index_.insert(key, static_cast<std::uint32_t>(stacks_.size()));
    return *stacks_.emplace_back(std::move(stack));
  }

  FlatIndex index_;
  std::vector<std::unique_ptr<Noted>> stacks_;
  std::uint32_t unloadings_ = 0;
};

}  // namespace glstatewatch
