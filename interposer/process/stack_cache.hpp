// Recognises a stack that was unwound before, by comparing the return addresses in their known places.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "process/stack.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

// For one thread.
class StackCache {
 public:
  Stack& find(const std::uintptr_t* return_slot) {
    Recent& recent = recent_for(return_slot);
    if (recent.begin == recent.end || recent.begin->slot != return_slot ||
        first_stale(recent.begin, recent.end) != recent.end) {
      Stack& found = search(return_slot);
      recent = {found.links.data(), found.links.data() + found.links.size(), &found};
    }
    return *recent.stack;
  }

  void prefetch(const std::uintptr_t* return_slot) {
    const Recent& recent = recent_for(return_slot);
    __builtin_prefetch(recent.begin);
    __builtin_prefetch(recent.end);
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
    recent_ = {};
    if (frees) stacks_.clear();
    return true;
  }

 private:
  static constexpr std::size_t kMostStacks = 16384;

  struct Recent {
    const Link* begin = nullptr;
    const Link* end = nullptr;
    Stack* stack = nullptr;
  };

  Recent& recent_for(const std::uintptr_t* return_slot) {
    return recent_[(reinterpret_cast<std::uintptr_t>(return_slot) ^ *return_slot) % recent_.size()];
  }

  static const Link* first_stale(const Link* link, const Link* end) {
    while (link != end && *link->slot == link->value) ++link;
    return link;
  }

  // A stack is filed under its links up to the first in which it differed from one already known.
  [[gnu::noinline]] Stack& search(const std::uintptr_t* return_slot) {
    std::uint64_t key = extend(0, return_slot);
    for (std::uint32_t position = 0; (position = index_.find(key)) != FlatIndex::kAbsent;) {
      Stack& known = *stacks_[position];
      const Link* const end = known.links.data() + known.links.size();
      const Link* const stale = first_stale(known.links.data(), end);
      if (stale == end) return known;
      key = extend(key, stale->slot);
    }
    return add(key, return_slot);
  }

  static std::uint64_t extend(std::uint64_t key, const std::uintptr_t* slot) {
    return mix(mix(key, reinterpret_cast<std::uintptr_t>(slot)), *slot);
  }

  Stack& add(std::uint64_t key, const std::uintptr_t* return_slot) {
    auto stack = std::make_shared<Stack>(unwind_from(return_slot));
    index_.insert(key, static_cast<std::uint32_t>(stacks_.size()));
    return *stacks_.emplace_back(std::move(stack));
  }

  std::uint32_t unloadings_ = 0;
  std::vector<std::shared_ptr<Stack>> stacks_;
  FlatIndex index_;
  std::array<Recent, 256> recent_{};
};

}  // namespace glstatewatch
