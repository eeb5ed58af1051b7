// What is sure of the objects that were met lately. It takes no lock, and the stubs read it too.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "calls/catalog.hpp"
#include "platform/stub_layout.h"

namespace glstatewatch {

constexpr std::uint64_t typed_name(ObjectType type, std::uint64_t name) {
  return (name << unsigned{GLSTATEWATCH_TYPE_BITS}) | static_cast<unsigned>(type);
}

class RecentObjects {
 public:
  // Those in `mask` must be as in `value`.
  struct Notes {
    std::uint16_t value = 0;
    std::uint16_t mask = 0;
  };

  static constexpr Notes from_run() { return {kFromRun, kFromRun}; }
  static constexpr Notes bound(SettingNumber binding) {
    return {static_cast<std::uint16_t>(bound_at(binding)), kNotes & ~kFromRun};
  }
  static constexpr Notes from_run_and_bound(SettingNumber binding) {
    return {static_cast<std::uint16_t>(kFromRun | bound_at(binding)), kNotes};
  }

  void note_alive(ObjectType type, std::uint64_t name, bool from_run) {
    entry(type, name).store(plain(type, name) | (from_run ? kFromRun : 0), std::memory_order_relaxed);
  }
  void forget(ObjectType type, std::uint64_t name) { entry(type, name).store(0, std::memory_order_relaxed); }

  // The driver has been seen to hold it there.
  void note_bound(ObjectType type, GLuint name, SettingNumber binding) {
    std::uint64_t known = load(type, name);
    const std::uint64_t wanted = plain(type, name) | (known & kFromRun) | bound_at(binding);
    if (known != wanted && (known & ~kNotes) == plain(type, name))
      entry(type, name).compare_exchange_strong(known, wanted, std::memory_order_relaxed);
  }

  bool has(ObjectType type, GLuint name, Notes notes) {
    return (load(type, name) & (~kNotes | notes.mask)) == (plain(type, name) | notes.value);
  }
  bool is_alive(ObjectType type, GLuint name) { return has(type, name, Notes{0, 0}); }
  bool is_from_run(ObjectType type, GLuint name) { return has(type, name, from_run()); }

  // Where it was last seen. A texture has only one target.
  std::optional<SettingNumber> binding_of(ObjectType type, GLuint name) {
    const std::uint64_t known = load(type, name);
    const std::uint64_t bound = (known & kNotes) >> 1U;
    if ((known & ~kNotes) != plain(type, name) || bound == 0) return std::nullopt;
    return static_cast<SettingNumber>(bound - 1);
  }

  // Drivers give out names in a row, so each type starts at a place of its own.
  static constexpr std::uint16_t start_of(ObjectType type) {
    constexpr std::uint32_t kApart = 1579;
    return kApart * static_cast<std::uint32_t>(type) % GLSTATEWATCH_RECENT_ENTRIES;
  }

 private:
  static constexpr unsigned kNoteBits = GLSTATEWATCH_NOTE_BITS;
  static constexpr std::uint64_t kNotes = (1U << kNoteBits) - 1;
  static constexpr std::uint64_t kFromRun = 1;

  static constexpr std::uint64_t plain(ObjectType type, std::uint64_t name) {
    return typed_name(type, name) << kNoteBits;
  }
  static constexpr std::uint64_t bound_at(SettingNumber binding) {
    return (binding + std::uint64_t{1}) << 1U;
  }

  std::atomic<std::uint64_t>& entry(ObjectType type, std::uint64_t name) {
    return entries_[(name + start_of(type)) % entries_.size()];
  }
  std::uint64_t load(ObjectType type, GLuint name) {
    return entry(type, name).load(std::memory_order_relaxed);
  }

  std::array<std::atomic<std::uint64_t>, GLSTATEWATCH_RECENT_ENTRIES> entries_{};
};

}  // namespace glstatewatch
