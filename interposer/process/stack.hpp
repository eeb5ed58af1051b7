// The program's call stack, as seen from a hook.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "process/modules.hpp"
#include "support/attachments.hpp"

namespace glstatewatch {

struct StackFrame {
  const Module* module = nullptr;
  std::uint64_t offset = 0;
  bool tail_call = false;  // The function left by a jump, so only its start is known.
  Link entered_by;         // Where the function returns to.

  [[nodiscard]] std::optional<Symbol> symbol() const;
};

struct Stack : std::enable_shared_from_this<Stack> {
  std::vector<Link> links;
  std::vector<StackFrame> frames;  // The caller of GL comes first, and is always there.
  bool cut_short = false;          // The last frame has no unwind information.
  Attachments<Stack, 4> attachments;

  [[nodiscard]] const Module* caller() const { return frames.front().module; }
};

// Unwinds from the function that will return through `return_slot`. Takes microseconds.
Stack unwind_from(const std::uintptr_t* return_slot);

}  // namespace glstatewatch
