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
  // Where a selection must find its frame, however far out. Blame needs only the innermost.
  static constexpr std::size_t kMostFrames = 4096;
  static constexpr std::size_t kFramesForBlame = 96;

  std::vector<Link> links;         // Those that tell it from other stacks.
  std::vector<StackFrame> frames;  // The caller of GL comes first, and is always there.
  bool cut_short = false;          // The last frame has no unwind information.
  bool too_deep = false;
  bool inside_shim = false;     // It passes through a call that the shim is making.
  const void* fiber = nullptr;  // Tells stacks apart that are not the thread's own.
  Attachments<Stack, 5> attachments;

  // Whether the thread is on this stack now. Not for a fiber's, whose memory may be gone.
  [[nodiscard, gnu::always_inline]] bool is_in_place() const {
    const Link* link = links.data();
    const Link* const end = link + links.size();
    for (; end - link >= 4; link += 4) {
      if (!link[0].is_unchanged() || !link[1].is_unchanged() || !link[2].is_unchanged() ||
          !link[3].is_unchanged())
        return false;
    }
    while (link != end && link->is_unchanged()) ++link;
    return link == end;
  }

  [[nodiscard]] const Module* caller() const { return frames.front().module; }
};

// Unwinds from the function that will return through `return_slot`. Takes microseconds.
Stack unwind_from(const std::uintptr_t* return_slot);

}  // namespace glstatewatch
