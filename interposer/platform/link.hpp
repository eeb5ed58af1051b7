#pragma once

#include <atomic>
#include <cstdint>

#include "platform/cpu.hpp"

namespace glstatewatch {

// A return address, and the place on the stack that holds it.
struct Link {
  const std::uintptr_t* slot = nullptr;
  std::uintptr_t value = 0;
  [[no_unique_address]] cpu::SlotDepth depth{};  // How many words the slot lies below `place`.

  // The word below the caller's stack pointer. Unlike the slot, it stays the same through a tail call.
  [[nodiscard]] const std::uintptr_t* place() const { return slot + depth; }

  // The slot may lie in a frame that has ended.
  [[nodiscard, gnu::no_sanitize_address]] bool is_unchanged() const {
    return cpu::address_in(*slot) == value;
  }

  bool operator==(const Link& other) const { return place() == other.place() && value == other.value; }
};

// Counts calls of dlclose, after which what is known about an address may be wrong.
extern __attribute__((visibility("hidden"))) std::atomic<std::uint32_t> unloadings __asm__(
    "glstatewatch_unloadings");

}  // namespace glstatewatch
