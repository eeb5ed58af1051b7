// Settled calls that write more than one setting, or whose arguments or matrix mode say which.
#pragma once

#include "recording/shortcuts/shortcuts.hpp"
#include "runs/draft.hpp"

namespace glstatewatch {

// With no getter and no allocation. Returns whether each write has joined those that its record has pending.
// If not, none has.
bool merge_each_part(Call& call, Run& run, const Shortcut& shortcut);

// They look at the first two integers alone.
inline bool is_checked_by_stubs(const Behaviour& behaviour, std::uint8_t argument) {
  return argument < 2 && CallFrame::place_of(argument, behaviour.floats) == argument;
}

// These return whether the stubs can do the same for the next call: after it has joined the repeats of the
// records, and after merge_each_part was true.
bool repeat_writes(Call& call, Run& run, std::span<Record* const> records, Repetition& repetition);
bool repeat_merged_parts(Call& call, Run& run, const Shortcut& shortcut, Repetition& repetition);

// For a call that has been recorded. False unless each part reaches one record that a rerun can read.
bool list_touches(Call& call, Run& run, std::span<const Shortcut::Part> parts, Line& line);

}  // namespace glstatewatch
