// Recognises the stacks of one party frame by frame. A tree that is walked recursively has a stack for each
// leaf, but only a few steps from caller to callee at each depth.
#pragma once

#include <array>
#include <deque>
#include <span>
#include <vector>

#include "platform/arming.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

// For one thread's own stack. What it recognised last above each function, the stubs recognise by themselves.
class StackPaths {
 public:
  // The links of the stack that the thread is on.
  void add(std::span<const Link> links);

  // Whether each frame has been in the same place, above the same callee, in a stack that was added.
  // It allocates nothing.
  bool recognises(const std::uintptr_t* return_slot);

  // Only what the stubs would.
  [[nodiscard]] bool has_just_recognised(const std::uintptr_t* return_slot) const {
    const HostStacks::Site& site = for_stubs.sites[HostStacks::position_of({return_slot, *return_slot})];
    if (site.return_slot != return_slot || site.return_address != *return_slot) return false;
    const Link* link = site.callers;
    while (link->is_unchanged()) ++link;
    return link->slot == HostStacks::kEnd.slot;
  }

  void clear();

  HostStacks for_stubs;

 private:
  static constexpr std::uintptr_t kNoAddress = 0;
  static constexpr Link kNeverInPlace{&kNoAddress, 1};

  struct Step {
    Link link;
    const std::uintptr_t* next_slot;  // Null for the outermost.
    std::uint32_t path;               // For the innermost.
    std::array<Step*, 2> callers;     // The last that were found above it.
  };

  // The last callers of one function at one depth. Its call sites share them, since they change together.
  struct Path {
    std::uintptr_t function = 0;
    std::size_t size = 0;
    std::vector<Link> links;   // With room for the longest, and for the end.
    std::vector<Step*> steps;  // Of those links.
  };

  [[nodiscard]] Step* find(std::uintptr_t callee, const std::uintptr_t* slot);
  [[nodiscard]] Step* caller_of(Step& step, std::uintptr_t callee);
  Step& add_step(std::uintptr_t callee, std::span<const Link> links, std::uint32_t path);
  std::uint32_t path_for(std::span<const Link> links);
  bool follow(Path& path, Step& first);

  FlatIndex index_;
  std::deque<Step> steps_;
  Step nowhere_{kNeverInPlace, nullptr, 0, {}};
  FlatIndex path_index_;
  std::vector<Path> paths_;
  std::vector<std::vector<Link>> outgrown_;  // The stubs may still point to them.
};

}  // namespace glstatewatch
