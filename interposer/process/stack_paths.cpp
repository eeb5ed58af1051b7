#include "process/stack_paths.hpp"

#include <algorithm>
#include <memory>

namespace glstatewatch {
namespace {

constexpr std::size_t kMostPathSteps = std::size_t{1} << 18U;

// The slot may lie in a frame that has ended.
[[gnu::no_sanitize_address]] std::uint64_t key_of_step(std::uintptr_t inner_address,
                                                       const std::uintptr_t* slot) {
  return mix(mix(inner_address, reinterpret_cast<std::uintptr_t>(slot) << 16U), *slot);
}

}  // namespace

void StackPaths::add(std::span<const Link> links) {
  if (steps_.size() > kMostPathSteps) clear();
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
bool StackPaths::follow(std::vector<Link>& path, const std::uintptr_t* slot,
                        std::size_t& first_changed) const {
  std::size_t at = 0;
  bool rejoins = true;
  first_changed = 0;
  while (slot != nullptr) {
    if (rejoins && at != path.size() && path[at].slot == slot) {
      while (at != path.size() && path[at].is_unchanged()) ++at;
      if (at == path.size()) break;
      slot = path[at].slot;
      if (first_changed == 0) first_changed = at;
    }
    const Step* step = find(at == 0 ? 0 : path[at - 1].value, slot);
    if (step == nullptr || at == path.capacity()) return false;
    if (at == path.size()) path.emplace_back();
    rejoins = path[at] == step->link;
    path[at++] = step->link;
    slot = step->next_slot;
  }
  path.erase(path.begin() + static_cast<std::ptrdiff_t>(at), path.end());
  return true;
}

// So that the stubs recognise the calls that follow in the same leaf.
void StackPaths::update_neighbours(std::size_t site, std::size_t first_changed) {
  const std::vector<Link>& path = paths_[site];
  Neighbours& neighbours = neighbours_[path.size() % neighbours_.size()];
  const Link& changed = path[first_changed];
  const std::uintptr_t* const next_slot =
      first_changed + 1 == path.size() ? nullptr : path[first_changed + 1].slot;
  bool is_listed = false;
  for (const std::size_t other :
       std::span(neighbours.sites).first(std::min(neighbours.added, neighbours.sites.size()))) {
    std::vector<Link>& theirs = paths_[other];
    is_listed = is_listed || other == site;
    if (other == site || theirs.size() != path.size() || theirs[first_changed].slot != changed.slot) continue;
    if (theirs[first_changed - 1] != path[first_changed - 1]) {
      const Step* step = find(theirs[first_changed - 1].value, changed.slot);
      if (step == nullptr || step->next_slot != next_slot) continue;
    }
    std::ranges::copy(std::span(path).subspan(first_changed), &theirs[first_changed]);
  }
  if (!is_listed)
    neighbours.sites[neighbours.added++ % neighbours.sites.size()] = static_cast<std::uint16_t>(site);
}

[[gnu::noinline]] bool StackPaths::recognises(const std::uintptr_t* return_slot) {
  const Link first{return_slot, *return_slot};
  const std::size_t site = HostStacks::position_of(first);
  std::vector<Link>& path = paths_[site];
  if ((path.empty() || path.front() != first) && find(0, return_slot) == nullptr) return false;
  std::size_t first_changed = 0;
  const bool was_this_sites = !path.empty() && path.front() == first;
  if (!follow(path, return_slot, first_changed)) {
    path.clear();
    for_stubs.stacks[site] = {};
    return false;
  }
  for_stubs.stacks[site] = {path.data(), path.data() + path.size()};
  if (was_this_sites && first_changed != 0) update_neighbours(site, first_changed);
  return true;
}

void StackPaths::clear() {
  std::construct_at(&for_stubs);
  index_.clear();
  steps_.clear();
  for (std::vector<Link>& path : paths_) path.clear();
}

}  // namespace glstatewatch
