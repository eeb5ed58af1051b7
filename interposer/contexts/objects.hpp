// The live objects of a share group or a context, and who created each.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "contexts/object_types.hpp"
#include "contexts/recent_objects.hpp"
#include "process/modules.hpp"
#include "support/flat_index.hpp"
#include "support/mutex.hpp"

namespace glstatewatch {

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

// Counts some of the live objects. It outlives them all.
class Census {
 public:
  // One has ended with no deletion, as with its context.
  virtual void note_loss() = 0;

 protected:
  ~Census() = default;
};

struct Object : ObjectFacts {
  Census* census = nullptr;
};

class ObjectTable {
 public:
  ObjectTable() = default;
  ObjectTable(const ObjectTable&) = delete;
  ObjectTable& operator=(const ObjectTable&) = delete;
  ~ObjectTable() {
    for (const Object& object : objects_) lose(object);
  }

  // A new object, to be added once it has its census.
  Object make(ObjectType type, std::uint64_t name, const Origin& origin) {
    return {{{name, ++generations_, id_, type}, origin}, nullptr};
  }

  void add(const Object& object) {
    const std::scoped_lock lock(mutex_);
    note_alive(object);
    if (vacant_.empty()) add_vacancy();
    const std::uint32_t known =
        index_.find_or_insert(typed_name(object.key.type, object.key.name), vacant_.back());
    if (known != FlatIndex::kAbsent) return lose(std::exchange(objects_[known], object));
    objects_[vacant_.back()] = object;
    vacant_.pop_back();
  }

  ObjectFacts find(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    const std::uint32_t position = index_.find(typed_name(type, name));
    if (position == FlatIndex::kAbsent) return unseen(type, name);
    if (!recent.is_alive(type, static_cast<GLuint>(name))) note_alive(objects_[position]);
    return objects_[position];
  }

  // For an SDK that turns out to be part of the host.
  void give_to_host(const std::string* sdk) {
    const std::scoped_lock lock(mutex_);
    for (Object& object : objects_) {
      if (!object.origin || object.origin->sdk != sdk) continue;
      object.origin = {object.origin->creator};
      note_alive(object);
    }
  }

  Object remove(ObjectType type, std::uint64_t name) {
    const std::scoped_lock lock(mutex_);
    recent.forget(type, name);
    const std::uint32_t position = index_.take(typed_name(type, name));
    if (position == FlatIndex::kAbsent) return Object{unseen(type, name), nullptr};
    vacant_.push_back(position);
    const Object object = objects_[position];
    objects_[position].origin.reset();
    objects_[position].census = nullptr;
    return object;
  }

  // No object has a later one.
  [[nodiscard]] std::uint64_t generation() const { return generations_.load(std::memory_order_relaxed); }

  RecentObjects recent;

 private:
  void note_alive(const ObjectFacts& object) {
    recent.note_alive(object.key.type, object.key.name, object.origin && object.origin->run != 0);
  }

  [[gnu::noinline]] void add_vacancy() {
    vacant_.push_back(static_cast<std::uint32_t>(objects_.size()));
    objects_.emplace_back();
  }

  static void lose(const Object& object) {
    if (object.census != nullptr) object.census->note_loss();
  }

  [[nodiscard]] ObjectFacts unseen(ObjectType type, std::uint64_t name) const {
    return {{name, 0, id_, type}, std::nullopt};
  }

  static inline constinit std::atomic<std::uint32_t> tables = 0;

  const std::uint32_t id_ = ++tables;
  std::atomic<std::uint64_t> generations_ = 0;
  BriefMutex mutex_;
  FlatIndex index_;
  std::vector<Object> objects_;
  std::vector<std::uint32_t> vacant_;
};

}  // namespace glstatewatch
