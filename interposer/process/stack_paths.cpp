#include "process/stack_paths.hpp"

#include <algorithm>
#include <memory>

namespace glstatewatch {
namespace {

constexpr std::size_t kMostSteps = std::size_t{1} << 18U;

// The slot may lie in a frame that has ended.
[[gnu::no_sanitize_address]] std::uint64_t key_of_step(std::uintptr_t inner_address,
                                                       const std::uintptr_t* slot) {
  return mix(mix(inner_address, reinterpret_cast<std::uintptr_t>(slot) << 16U), *slot);
}

}  // namespace

void StackPaths::add(std::span<const Link> links) {
  if (steps_.size() > kMostSteps) clear();
  const std::size_t site = HostStacks::position_of(links.front());
  std::vector<Link>& path = paths_[site];
  if (std::ranges::equal(path, links)) return;
  for (std::size_t at = 0; at < links.size(); ++at) {
    const std::uint64_t key = key_of_step(at == 0 ? 0 : links[at - 1].value, links[at].slot);
    if (index_.find(key) != FlatIndex::kAbsent) continue;
    index_.insert(key, static_cast<std::uint32_t>(steps_.size()));
    steps_.push_back({links[at], at + 1 == links.size() ? nullptr : links[at + 1].slot});
  }
  path.assign(links.begin(), links.end());
  for_stubs.stacks[site] = {path.data(), path.data() + path.size()};
}

const StackPaths::Step* StackPaths::find(std::uintptr_t inner_address, const std::uintptr_t* slot) const {
  const std::uint32_t position = index_.find(key_of_step(inner_address, slot));
  return position == FlatIndex::kAbsent ? nullptr : &steps_[position];
}

// Turns the path into the thread's stack. Where it is that already, nothing needs looking up.
bool StackPaths::follow(std::vector<Link>& path, const std::uintptr_t* slot) const {
  std::size_t at = 0;
  while (slot != nullptr) {
    const Step* step = find(at == 0 ? 0 : path[at - 1].value, slot);
    if (step == nullptr) return false;
    if (at == path.size()) path.emplace_back();
    const bool rejoins = path[at] == step->link;
    path[at++] = step->link;
    slot = step->next_slot;
    if (!rejoins || at == path.size() || path[at].slot != slot) continue;
    while (at != path.size() && path[at].is_unchanged()) ++at;
    slot = at == path.size() ? nullptr : path[at].slot;
  }
  path.resize(at);
  return true;
}

bool StackPaths::recognises(const std::uintptr_t* return_slot) {
  const std::size_t site = HostStacks::position_of({return_slot, *return_slot});
  std::vector<Link>& path = paths_[site];
  if (find(0, return_slot) == nullptr) return false;
  if (!follow(path, return_slot)) path.clear();
  for_stubs.stacks[site] =
      path.empty() ? HostStacks::Links{} : HostStacks::Links{path.data(), path.data() + path.size()};
  return !path.empty();
}

void StackPaths::clear() {
  std::construct_at(&for_stubs);
  index_.clear();
  steps_.clear();
  for (std::vector<Link>& path : paths_) path.clear();
}

}  // namespace glstatewatch
