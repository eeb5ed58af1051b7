// Most calls in a region set or get one setting of the context. For those, what the general path would work
// out from the table is remembered, which halves the cost of the hook.
#pragma once

#include "watch/call.hpp"

namespace glstatewatch {

// Returns whether it has done all that the call needs. The thread must be armed with `inside_regions`.
bool take_shortcut(Call& call, Run& run);

}  // namespace glstatewatch
