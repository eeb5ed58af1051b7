// Most calls in a region set or get one setting of the context. For those, what the general path would work
// out from the table is remembered, which halves the cost of the hook.
#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

// Returns whether it has done all that the call needs. Not for a thread that `sees_every_call`.
bool take_shortcut(Call& call, Run& run);

}  // namespace glstatewatch
