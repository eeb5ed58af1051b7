// Calls whose effects the table cannot list: glBegin, display lists, attribute stacks, conditional rendering.
#pragma once

#include "access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

void follow_legacy_call(Call& call, table::Units& units);

// Notes what a call that is being compiled will write when the list is called.
void note_compiled(Call& call);

}  // namespace glstatewatch
