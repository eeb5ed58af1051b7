// The live objects of a share group or a context, and who created each.
#pragma once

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
  std::uint64_t run = 0;  // The serial number of the run that created it; 0 outside regions.
};

struct ObjectFacts {
  ObjectKey key;
  std::optional<Origin> origin;  // Without one, it is the host's.
};

struct Object : ObjectFacts {
  Attachments<Object, 6> attachments;
};

class ObjectTable {
 public:
  // A new object, to be added once its data is attached.
  Object make(ObjectType type, std::uint64_t name, const Origin& origin) {
    return {{{name, ++generations_, id_, type}, origin}, {}};
  }

  void add(Object object) {
    const std::scoped_lock lock(mutex_);
    objects_.insert_or_assign(typed_name(object.key.type, object.key.name), std::move(object));
  }

  ObjectFacts find(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(typed_name(type, name));
    return found == objects_.end() ? unseen(type, name) : found->second;
  }

  Object remove(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    auto node = objects_.extract(typed_name(type, name));
    return node.empty() ? Object{unseen(type, name), {}} : std::move(node.mapped());
  }

 private:
  [[nodiscard]] ObjectFacts unseen(ObjectType type, std::uint64_t name) const {
    return {{name, 0, id_, type}, std::nullopt};
  }

  static inline constinit std::atomic<std::uint32_t> tables = 0;

  const std::uint32_t id_ = ++tables;
  std::atomic<std::uint64_t> generations_ = 0;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Object> objects_;
};

}  // namespace glstatewatch
