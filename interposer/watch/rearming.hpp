// Works out which calls a context needs hooked.
#pragma once

#include "watch/context_state.hpp"

namespace glstatewatch {

// After a change to its live leaks or to the errors that it holds.
void rearm(ContextState& context);

// After a change to its untouched defaults, or its first indexed setter.
[[gnu::cold]] void rearm_from_the_base(ContextState& context);

void rearm_inside_regions(ContextState& context);

}  // namespace glstatewatch
