// Recognises a stack that was unwound before, by comparing the return addresses in their known places.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "platform/own_stack.hpp"
#include "process/stack.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

// For one thread.
class StackCache {
 public:
  [[gnu::always_inline]] Stack& find(const std::uintptr_t* return_slot) {
    Recent& recent = recent_for(return_slot);
    const bool is_last_here =
        recent.begin->slot == return_slot && first_stale(recent.begin, recent.end) == recent.end;
    return is_last_here ? *recent.stack : find_other(recent, return_slot);
  }

  // Null unless one look-up finds it. It allocates nothing.
  [[gnu::noinline]] Stack* find_familiar(const std::uintptr_t* return_slot) {
    const Recent& recent = recent_for(return_slot);
    if (recent.begin->slot != return_slot) return nullptr;
    const std::uint32_t position = by_contents_.find(contents_of(recent.begin, recent.end));
    return position == FlatIndex::kAbsent ? nullptr : stacks_[position].get();
  }

  [[nodiscard]] bool should_free() const { return should_free_; }
  [[nodiscard]] bool is_tidy() const { return unloadings.load(std::memory_order_relaxed) == unloadings_; }

  // Forgets the stacks if a library was unloaded, and frees them if they are forgotten or many, and none is
  // in use. Returns whether it did either.
  bool tidy(bool may_free) {
    const std::uint32_t now = unloadings.load(std::memory_order_relaxed);
    if (now == unloadings_ && !(may_free && should_free_)) [[likely]] {
      return false;
    }
    forget(now, may_free);
    return true;
  }

 private:
  static constexpr std::size_t kMostStacks = 65536;
  static constexpr std::size_t kMostLinks = 16 * kMostStacks;
  static constexpr std::uintptr_t kPageBytes = 4096;

  [[gnu::cold, gnu::noinline]] void forget(std::uint32_t now, bool frees) {
    unloadings_ = now;
    index_.clear();
    by_contents_.clear();
    recent_.fill({});
    should_free_ = !frees;
    if (!frees) return;
    stacks_.clear();
    links_ = 0;
  }

  static constexpr Link kNoLink{};

  struct Recent {
    const Link* begin = &kNoLink;
    const Link* end = nullptr;
    Stack* stack = nullptr;
    const Stack* rival = nullptr;  // Found here last, in its place.
  };

  Recent& recent_for(const std::uintptr_t* return_slot) {
    return recent_[(reinterpret_cast<std::uintptr_t>(return_slot) ^ *return_slot) % recent_.size()];
  }

  static const Link* first_stale(const Link* link, const Link* end) {
    while (link != end && link->is_unchanged()) ++link;
    return link;
  }

  // The outer frames of a fiber that has ended may lie in memory that is gone.
  static const Link* first_stale_on_fiber(const Link* link, const Link* end) {
    const auto page_of = [](const Link* each) {
      return reinterpret_cast<std::uintptr_t>(each->slot) / kPageBytes;
    };
    for (std::uintptr_t readable = 0; link != end; readable = page_of(link++)) {
      if (!(page_of(link) == readable ? link->is_unchanged() : is_in_place(*link))) break;
    }
    return link;
  }

  // Of the slots, and of what they hold now. A sum, so that its terms need not wait for each other.
  [[gnu::no_sanitize_address]] static std::uint64_t contents_of(const Link* link, const Link* end) {
    std::uint64_t sum = 0;
    for (; link != end; ++link) {
      const std::uint64_t term = mix(reinterpret_cast<std::uintptr_t>(link->slot) << 16U, *link->slot);
      sum += term * (term | 1U);
    }
    return sum;
  }

  // The stacks that meet at one call site most often have their return addresses in the same places, so one
  // look-up finds each, however deep they part.
  [[gnu::noinline]] Stack& find_other(Recent& recent, const std::uintptr_t* return_slot) {
    const std::uint32_t position = recent.begin->slot == return_slot
                                       ? by_contents_.find(contents_of(recent.begin, recent.end))
                                       : FlatIndex::kAbsent;
    Stack& found = position != FlatIndex::kAbsent ? *stacks_[position] : search(return_slot);
    const bool comes_and_goes =
        position != FlatIndex::kAbsent && std::exchange(recent.rival, &found) != &found;
    if (!comes_and_goes && found.fiber == nullptr)
      recent = {found.links.data(), found.links.data() + found.links.size(), &found};
    return found;
  }

  // A stack is filed under its links up to the first in which it differed from one already known.
  [[gnu::noinline]] Stack& search(const std::uintptr_t* return_slot) {
    std::uint64_t key = extend(0, return_slot);
    for (std::uint32_t position = 0; (position = index_.find(key)) != FlatIndex::kAbsent;) {
      Stack& known = *stacks_[position];
      const Link* const end = known.links.data() + known.links.size();
      const Link* const stale =
          (known.fiber == nullptr ? first_stale : first_stale_on_fiber)(known.links.data(), end);
      if (stale == end) return known;
      // On a fiber the slot may be unreadable, so only its place counts.
      key = known.fiber == nullptr ? extend(key, stale->slot)
                                   : mix(key + 1, reinterpret_cast<std::uintptr_t>(stale->slot));
    }
    return add(key, return_slot);
  }

  [[gnu::no_sanitize_address]] static std::uint64_t extend(std::uint64_t key, const std::uintptr_t* slot) {
    return mix(mix(key, reinterpret_cast<std::uintptr_t>(slot)), *slot);
  }

  Stack& add(std::uint64_t key, const std::uintptr_t* return_slot) {
    auto stack = std::make_shared<Stack>(unwind_from(return_slot));
    links_ += stack->links.size();
    should_free_ = should_free_ || stacks_.size() >= kMostStacks || links_ >= kMostLinks;
    index_.insert(key, static_cast<std::uint32_t>(stacks_.size()));
    if (stack->fiber == nullptr) {
      const std::uint64_t contents =
          contents_of(stack->links.data(), stack->links.data() + stack->links.size());
      if (by_contents_.find(contents) == FlatIndex::kAbsent)
        by_contents_.insert(contents, static_cast<std::uint32_t>(stacks_.size()));
    }
    return *stacks_.emplace_back(std::move(stack));
  }

  std::uint32_t unloadings_ = 0;
  bool should_free_ = false;
  std::size_t links_ = 0;
  std::vector<std::shared_ptr<Stack>> stacks_;
  FlatIndex index_;
  FlatIndex by_contents_;
  std::array<Recent, 1024> recent_{};
};

}  // namespace glstatewatch
