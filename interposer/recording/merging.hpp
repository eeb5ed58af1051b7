// Settled calls that write more than one setting, or whose arguments or matrix mode say which.
#pragma once

#include "recording/shortcuts.hpp"
#include "runs/repetition.hpp"

namespace glstatewatch {

// With no getter and no allocation. Returns whether each write has joined those that its record has pending.
// If not, none has.
bool merge_each_part(Call& call, Run& run, const Shortcut& shortcut);

// For a call that has joined the record's repeats. Returns whether the stubs can add the next.
bool repeat_write(Call& call, const Record& record, Repetition& repetition);

// After merge_each_part was true. False unless the stubs can do the same, which takes a single write.
bool repeat_merged_part(Call& call, Run& run, const Shortcut& shortcut, Repetition& repetition);

}  // namespace glstatewatch
