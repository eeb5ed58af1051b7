// glPushAttrib, glPushClientAttrib and their pops in a run.
#pragma once

#include "access.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

void push_or_pop(Call& call, table::Units& units);
void push_or_pop_as_followed(Run& run, const Line& line);

// The run's innermost glPushAttrib that has saved the setting and is not popped yet, or null.
const Repeats::Brief* open_push_of(const Run& run, const table::Setting& setting);

}  // namespace glstatewatch
