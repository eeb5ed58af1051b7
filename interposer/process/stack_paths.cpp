#include "process/stack_paths.hpp"

#include <algorithm>
#include <memory>

#include "platform/unwinding.hpp"

namespace glstatewatch {
namespace {

constexpr std::size_t kMostPathSteps = std::size_t{1} << 18U;

constexpr std::uintptr_t kNoAddress = 0;
constexpr Link kNeverInPlace{&kNoAddress, 1};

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
  for (std::size_t at = 1; at < links.size(); ++at)
    add_step(at == 1 ? path.function : links[at - 1].value, links.subspan(at), 0);
  if (path.links.size() < links.size()) {
    std::vector<Link> longer(std::max(links.size(), 2 * path.links.size()));
    outgrown_.push_back(std::exchange(path.links, std::move(longer)));
  }
  path.size = links.size() - 1;
  *std::ranges::copy(links.subspan(1), path.links.begin()).out = HostStacks::kEnd;
  for_stubs.sites[HostStacks::position_of(links.front())] = {links.front().slot, links.front().value,
                                                             path.links.data()};
}

void StackPaths::add_step(std::uintptr_t callee, std::span<const Link> links, std::uint32_t path) {
  const std::uint64_t key = key_of_step(callee, links[0].slot);
  if (index_.find(key) != FlatIndex::kAbsent) return;
  index_.insert(key, static_cast<std::uint32_t>(steps_.size()));
  steps_.push_back({links[0], links.size() == 1 ? nullptr : links[1].slot, path});
}

std::uint32_t StackPaths::path_for(std::span<const Link> links) {
  const std::uintptr_t function = links.size() == 1 ? 0 : function_before(links[0].value);
  const std::uint64_t key =
      links.size() == 1 ? 0 : mix(mix(0, function), reinterpret_cast<std::uintptr_t>(links[1].slot));
  if (const std::uint32_t known = path_index_.find(key); known != FlatIndex::kAbsent) return known;
  const auto position = static_cast<std::uint32_t>(paths_.size());
  path_index_.insert(key, position);
  paths_.push_back({function, 0, {}});
  return position;
}

const StackPaths::Step* StackPaths::find(std::uintptr_t callee, const std::uintptr_t* slot) const {
  const std::uint32_t position = index_.find(key_of_step(callee, slot));
  return position == FlatIndex::kAbsent ? nullptr : &steps_[position];
}

// Turns the path into the thread's stack. Where it is that already, nothing needs looking up.
bool StackPaths::follow(Path& path, const std::uintptr_t* slot) const {
  std::vector<Link>& links = path.links;
  std::size_t at = 0;
  bool rejoins = true;
  while (slot != nullptr) {
    if (rejoins && at < path.size && links[at].slot == slot) {
      while (links[at].is_unchanged()) ++at;
      if (at == path.size) break;
      slot = links[at].slot;
    }
    const Step* step = find(at == 0 ? path.function : links[at - 1].value, slot);
    if (step == nullptr || at + 1 == links.size()) return false;
    rejoins = links[at] == step->link;
    links[at++] = step->link;
    slot = step->next_slot;
  }
  path.size = at;
  links[at] = HostStacks::kEnd;
  return true;
}

[[gnu::noinline, gnu::flatten]] bool StackPaths::recognises(const std::uintptr_t* return_slot) {
  const Step* first = find(0, return_slot);
  if (first == nullptr) return false;
  Path& path = paths_[first->path];
  if (!follow(path, first->next_slot)) {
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
