// Most calls in a region set or get one setting of the context. For those, what the general path would work
// out from the table is remembered, which halves the cost of the hook.
#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

// Returns whether it has recorded the call.
bool take_shortcut(Call& call, Run& run);

}  // namespace glstatewatch
