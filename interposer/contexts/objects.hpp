// The live objects of a share group or a context, and who created each.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <utility>

#include "contexts/object_types.hpp"
#include "process/modules.hpp"
#include "support/attachments.hpp"

namespace glstatewatch {

constexpr std::uint64_t typed_name(ObjectType type, std::uint64_t name) {
  return (name << 5U) | static_cast<unsigned>(type);
}

// Tells an object from all others that the process ever has, though GL reuses names.
struct ObjectKey {
  std::uint64_t name = 0;
  std::uint64_t generation = 0;  // 0 if it was made where no hook saw it.
  std::uint32_t table = 0;       // Of its share group, or of its context if it is a container.
  ObjectType type = ObjectType::none;

  bool operator==(const ObjectKey&) const = default;
};

struct Origin {
  const Module* creator = nullptr;
  std::uint64_t run = 0;             // The serial number of the run that created it; 0 outside regions.
  const std::string* sdk = nullptr;  // Of that run.
};

struct ObjectFacts {
  ObjectKey key;
  std::optional<Origin> origin;  // Without one, it is the host's.
};

struct Object : ObjectFacts {
  Attachments<Object, 3> attachments;
};

class ObjectTable {
 public:
  // A new object, to be added once its data is attached.
  Object make(ObjectType type, std::uint64_t name, const Origin& origin) {
    return {{{name, ++generations_, id_, type}, origin}, {}};
  }

  void add(Object object) {
    const std::scoped_lock lock(mutex_);
    note_alive(object);
    const std::uint64_t key = typed_name(object.key.type, object.key.name);
    if (spare_.empty()) return void(objects_.insert_or_assign(key, std::move(object)));
    spare_.key() = key;
    spare_.mapped() = std::move(object);
    auto inserted = objects_.insert(std::move(spare_));
    if (!inserted.inserted) inserted.position->second = std::move(inserted.node.mapped());
    spare_ = {};
  }

  ObjectFacts find(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(typed_name(type, name));
    if (found == objects_.end()) return unseen(type, name);
    note_alive(found->second);
    return found->second;
  }

  // For an SDK that turns out to be part of the host.
  void give_to_host(const std::string* sdk) {
    const std::scoped_lock lock(mutex_);
    for (auto& [name, object] : objects_) {
      if (object.origin && object.origin->sdk == sdk) object.origin = {object.origin->creator};
    }
  }

  Object remove(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    recent(type, name).store(0, std::memory_order_relaxed);
    auto node = objects_.extract(typed_name(type, name));
    if (node.empty()) return Object{unseen(type, name), {}};
    spare_ = std::move(node);
    return std::move(spare_.mapped());
  }

  // No object has a later one.
  [[nodiscard]] std::uint64_t generation() const { return generations_.load(std::memory_order_relaxed); }

  // Also for one that was made where no hook saw it.
  void note_alive(const ObjectFacts& object) {
    const std::uint64_t from_run = object.origin && object.origin->run != 0 ? 1 : 0;
    recent(object.key.type, object.key.name)
        .store((typed_name(object.key.type, object.key.name) << 1U) | from_run, std::memory_order_relaxed);
  }

  // These take no lock, and know only the objects that were met lately.
  bool is_surely_alive(ObjectType type, std::uint64_t name) {
    return recent(type, name).load(std::memory_order_relaxed) >> 1U == typed_name(type, name);
  }
  bool is_surely_from_run(ObjectType type, std::uint64_t name) {
    return recent(type, name).load(std::memory_order_relaxed) == ((typed_name(type, name) << 1U) | 1U);
  }

 private:
  [[nodiscard]] ObjectFacts unseen(ObjectType type, std::uint64_t name) const {
    return {{name, 0, id_, type}, std::nullopt};
  }

  // Drivers give out names in a row, so each type starts at a place of its own.
  std::atomic<std::uint64_t>& recent(ObjectType type, std::uint64_t name) {
    constexpr std::size_t kApart = 1579;
    return recent_[(name + (kApart * static_cast<std::size_t>(type))) % recent_.size()];
  }

  static inline constinit std::atomic<std::uint32_t> tables = 0;

  const std::uint32_t id_ = ++tables;
  std::atomic<std::uint64_t> generations_ = 0;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Object> objects_;
  decltype(objects_)::node_type spare_;  // Programs that delete one object often make another.
  std::array<std::atomic<std::uint64_t>, 4096> recent_{};
};

}  // namespace glstatewatch
