#include "process/stack_paths.hpp"

#include <algorithm>
#include <memory>

#include "platform/unwinding.hpp"

namespace glstatewatch {
namespace {

constexpr std::size_t kMostPathSteps = std::size_t{1} << 18U;

// The slot may lie in a frame that has ended.
[[gnu::no_sanitize_address]] std::uint64_t key_of_step(std::uintptr_t callee, const std::uintptr_t* slot) {
  return mix(mix(callee, reinterpret_cast<std::uintptr_t>(slot) << 16U), *slot);
}

}  // namespace

void StackPaths::add(std::span<const Link> links) {
  if (steps_.size() > kMostPathSteps) clear();
  if (has_just_recognised(links.front().slot)) return;
  if (find(0, links.front().slot) == nullptr) add_step(0, links, path_for(links));
  Path& path = paths_[find(0, links.front().slot)->path];
  if (path.links.size() < links.size()) {
    std::vector<Link> longer(std::max(links.size(), 2 * path.links.size()));
    outgrown_.push_back(std::exchange(path.links, std::move(longer)));
    path.steps.resize(path.links.size());
  }
  for (std::size_t at = 1; at < links.size(); ++at)
    path.steps[at - 1] = &add_step(at == 1 ? path.function : links[at - 1].value, links.subspan(at), 0);
  path.size = links.size() - 1;
  *std::ranges::copy(links.subspan(1), path.links.begin()).out = HostStacks::kEnd;
  for_stubs.sites[HostStacks::position_of(links.front())] = {links.front().slot, links.front().value,
                                                             path.links.data()};
}

StackPaths::Step& StackPaths::add_step(std::uintptr_t callee, std::span<const Link> links,
                                       std::uint32_t path) {
  if (Step* known = find(callee, links[0].slot)) return *known;
  index_.insert(key_of_step(callee, links[0].slot), static_cast<std::uint32_t>(steps_.size()));
  return steps_.emplace_back(
      Step{links[0], links.size() == 1 ? nullptr : links[1].slot, path, {&nowhere_, &nowhere_}});
}

std::uint32_t StackPaths::path_for(std::span<const Link> links) {
  const std::uintptr_t function = links.size() == 1 ? 0 : function_before(links[0].value);
  const std::uint64_t key =
      links.size() == 1 ? 0 : mix(mix(0, function), reinterpret_cast<std::uintptr_t>(links[1].slot));
  if (const std::uint32_t known = path_index_.find(key); known != FlatIndex::kAbsent) return known;
  const auto position = static_cast<std::uint32_t>(paths_.size());
  path_index_.insert(key, position);
  paths_.push_back({function, 0, {}, {}});
  return position;
}

StackPaths::Step* StackPaths::find(std::uintptr_t callee, const std::uintptr_t* slot) {
  const std::uint32_t position = index_.find(key_of_step(callee, slot));
  return position == FlatIndex::kAbsent ? nullptr : &steps_[position];
}

StackPaths::Step* StackPaths::caller_of(Step& step, std::uintptr_t callee) {
  // No branch could be predicted here.
  Step* caller = step.callers[step.callers[1]->link.is_unchanged() ? 1 : 0];
  if (caller->link.is_unchanged()) [[likely]] {
    return caller;
  }
  caller = find(callee, step.next_slot);
  if (caller != nullptr) step.callers = {caller, step.callers[0]};
  return caller;
}

// Turns the path into the thread's stack. Where it is that already, nothing needs looking up.
bool StackPaths::follow(Path& path, Step& first) {
  Link* const links = path.links.data();
  Step** const steps = path.steps.data();
  const std::size_t size = path.size;
  const std::size_t room = path.links.size() - 1;
  std::size_t at = 0;
  for (Step* step = &first; step->next_slot != nullptr; step = steps[at - 1]) {
    Step* const caller = caller_of(*step, at == 0 ? path.function : step->link.value);
    if (caller == nullptr || at == room) return false;
    const bool rejoins = at < size && links[at] == caller->link;
    links[at] = caller->link;
    steps[at++] = caller;
    while (rejoins && links[at].is_unchanged()) ++at;
  }
  path.size = at;
  links[at] = HostStacks::kEnd;
  return true;
}

[[gnu::noinline, gnu::flatten]] bool StackPaths::recognises(const std::uintptr_t* return_slot) {
  Step* first = find(0, return_slot);
  if (first == nullptr) return false;
  Path& path = paths_[first->path];
  if (!follow(path, *first)) {
    path.size = 0;
    path.links[0] = kNeverInPlace;
    return false;
  }
  for_stubs.sites[HostStacks::position_of(first->link)] = {return_slot, first->link.value, path.links.data()};
  return true;
}

void StackPaths::clear() {
  std::construct_at(&for_stubs);
  index_.clear();
  steps_.clear();
  path_index_.clear();
  paths_.clear();
  outgrown_.clear();
}

}  // namespace glstatewatch
