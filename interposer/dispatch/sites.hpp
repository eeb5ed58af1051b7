// A program makes the same calls from the same places again and again. For each such site, what a hook would
// set up is kept: the Call, the steps that ask for it, and its last stack.
#pragma once

#include "calls/invocation.hpp"

namespace glstatewatch {

// Returns the function that the stub goes on to, or null if the frame already holds the result.
void* enter_hook(CallFrame& frame, std::uint32_t behaviour_and_route);

// Of this thread. They point to its stacks.
void forget_sites();

}  // namespace glstatewatch
