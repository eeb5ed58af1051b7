// Recognises the stacks of one party frame by frame. A tree that is walked recursively has a stack for each
// leaf, but only a few steps from caller to callee at each depth.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "platform/arming.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

// For one thread's own stack. What it recognised last at each call site, the stubs recognise by themselves.
class StackPaths {
 public:
  // The links of the stack that the thread is on.
  void add(std::span<const Link> links);

  // Whether each frame has been in the same place, above the same callee, in a stack that was added.
  // It allocates nothing.
  bool recognises(const std::uintptr_t* return_slot);

  // The same, for a call that no stub has looked at.
  bool recognises_last_or_other(const std::uintptr_t* return_slot) {
    const auto [begin, end] = for_stubs.stacks[HostStacks::position_of({return_slot, *return_slot})];
    return (begin->slot == return_slot &&
            std::all_of(begin, end, [](const Link& each) { return each.is_unchanged(); })) ||
           recognises(return_slot);
  }

  void clear();

  HostStacks for_stubs;

 private:
  struct Step {
    Link link;
    const std::uintptr_t* next_slot;  // Null for the outermost.
  };

  [[nodiscard]] const Step* find(std::uintptr_t inner_address, const std::uintptr_t* slot) const;
  bool follow(std::vector<Link>& path, const std::uintptr_t* slot, std::size_t& first_changed) const;
  void update_neighbours(std::size_t site, std::size_t first_changed);

  // The sites at one depth whose paths have lately changed. They tend to change together, from leaf to leaf.
  struct Neighbours {
    std::array<std::uint16_t, 8> sites{};
    std::size_t added = 0;
  };

  std::array<Neighbours, 64> neighbours_;
  FlatIndex index_;
  std::vector<Step> steps_;
  std::array<std::vector<Link>, GLSTATEWATCH_HOST_STACKS> paths_;  // What `for_stubs` points into.
};

}  // namespace glstatewatch
