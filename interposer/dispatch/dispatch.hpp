// Takes a hooked call through the steps.
#pragma once

#include "dispatch/step_list.hpp"

namespace glstatewatch {

// For those of the steps that are `left`. Returns whether the call has its result. If not, it is still to be
// made.
bool dispatch(const Invocation& invocation, StepSet left);

}  // namespace glstatewatch
