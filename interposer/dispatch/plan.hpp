// Works out which calls a context needs hooked.
#pragma once

#include "contexts/context.hpp"

namespace glstatewatch {

// After a change to its live leaks or to the errors that it holds.
void rearm(Context& context);

// After a change to its untouched defaults, or its first indexed setter.
[[gnu::cold]] void rearm_from_the_base(Context& context);

void rearm_inside_regions(Context& context);

}  // namespace glstatewatch
