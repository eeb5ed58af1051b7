// Takes a hooked call through the steps.
#pragma once

#include "calls/invocation.hpp"

namespace glstatewatch {

// Returns whether the call has its result. If not, it is still to be made.
bool dispatch(const Invocation& invocation);

}  // namespace glstatewatch
