#pragma once

#include <atomic>
#include <cstdint>

namespace glstatewatch {

// A return address, and the place on the stack that holds it.
struct Link {
  const std::uintptr_t* slot = nullptr;
  std::uintptr_t value = 0;

  // The slot may lie in a frame that has ended.
  [[nodiscard, gnu::no_sanitize_address]] bool is_unchanged() const { return *slot == value; }

  bool operator==(const Link&) const = default;
};

// Counts calls of dlclose, after which what is known about an address may be wrong.
extern __attribute__((visibility("hidden"))) std::atomic<std::uint32_t> unloadings __asm__(
    "glstatewatch_unloadings");

}  // namespace glstatewatch
