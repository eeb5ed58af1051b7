// Who created each object.
#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "analyses/growth.hpp"
#include "calls/catalog.hpp"
#include "process/modules.hpp"

namespace glstatewatch {

// An object that is in no table was made where no hook saw it, and is the host's.
struct Origin {
  const Module* creator = nullptr;
  GrowthSite* site = nullptr;  // Set if it was created inside a region.
  std::uint64_t run = 0;       // The serial number of that run.
};

class ObjectTable {
 public:
  ObjectTable() = default;
  ObjectTable(const ObjectTable&) = delete;
  ObjectTable& operator=(const ObjectTable&) = delete;
  ~ObjectTable() {
    for (const auto& [key, origin] : origins_) count(origin, -1);
  }

  void add(ObjectType type, std::uint64_t name, const Origin& origin) {
    const std::scoped_lock lock(mutex_);
    count(std::exchange(origins_[key(type, name)], origin), -1);
    count(origin, 1);
  }

  std::optional<Origin> find(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    const auto found = origins_.find(key(type, name));
    return found == origins_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<Origin> remove(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    const auto node = origins_.extract(key(type, name));
    if (node.empty()) return std::nullopt;
    count(node.mapped(), -1);
    return node.mapped();
  }

 private:
  static std::uint64_t key(ObjectType type, std::uint64_t name) {
    return (name << 5U) | static_cast<unsigned>(type);
  }
  static void count(const Origin& origin, int change) {
    if (origin.site != nullptr) origin.site->count(change);
  }

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Origin> origins_;
};

// What a group of contexts has in common.
struct ShareGroup {
  ObjectTable objects;
  std::atomic<std::uint32_t> links = 0;  // Counts what makes knowledge of a program stale.

  // Until a call sets one draw buffer or viewport, all are alike. Shared, since a display list may hold it.
  std::atomic<bool> indices_may_differ = false;

  std::mutex lists_mutex;
  std::bitset<table::kAllSettings> set_by_lists;       // By any display list.
  std::unordered_map<std::uint32_t, bool> list_opens;  // Lists that end with a glBegin open, or close one.
  std::atomic<bool> has_unbalanced_lists = false;
};

inline std::string_view name_of(ObjectType type) {
  constexpr std::array<std::string_view, 18> kNames = {"",
                                                       "",
                                                       "buffer",
                                                       "texture",
                                                       "renderbuffer",
                                                       "sampler",
                                                       "program",
                                                       "shader",
                                                       "sync",
                                                       "display_list",
                                                       "assembly_program",
                                                       "memory_object",
                                                       "semaphore",
                                                       "vertex_array",
                                                       "framebuffer",
                                                       "query",
                                                       "transform_feedback",
                                                       "program_pipeline"};
  return kNames[static_cast<std::size_t>(type)];
}

}  // namespace glstatewatch
