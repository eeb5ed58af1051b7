// glGetError consumes the error, so the shim keeps what it takes and hands it to the program.
#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

// Takes the driver's pending errors, and charges them to the run that is open. Returns whether there were
// any.
bool collect_errors(Thread& thread);

// Drops whatever the shim's own calls have raised since.
void discard_own_errors(const Context& context);

// Answers the program's glGetError, if the shim holds an error.
void hand_back_error(Call& call);

}  // namespace glstatewatch
