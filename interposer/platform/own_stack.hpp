// The shim's work needs more stack than a fiber or a small thread has, so there it runs on a stack of its
// own. Elsewhere it stays on the thread's, where debuggers and garbage collectors expect a thread to be.
#pragma once

#include <cstdint>

#include "platform/link.hpp"

namespace glstatewatch {

struct StackRange {
  [[nodiscard]] bool holds(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - start < size;
  }

  std::uintptr_t start = 0;
  std::uintptr_t size = 0;
};

// Both are empty until the thread's first `with_room`.
inline constinit thread_local StackRange thread_stack;
inline constinit thread_local StackRange roomy_part;

[[gnu::cold]] void run_with_room(void (*work)(void*), void* argument);

// What `work` inlines, it adds to its caller's frame.
template <class Work>
[[gnu::always_inline]] inline void with_room(Work work) {
  if (roomy_part.holds(&work)) [[likely]] {
    work();
  } else {
    run_with_room([](void* given) { (*static_cast<Work*>(given))(); }, &work);
  }
}

// At the thread's end.
void free_own_stack();

// Whether the slot still holds the value. It is safe for a stack that is gone, and costs a system call.
bool is_in_place(const Link& link);

}  // namespace glstatewatch
