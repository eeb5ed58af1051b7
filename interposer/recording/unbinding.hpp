// Deleting an object unbinds it. This finds the bindings that a run changes by that.
#pragma once

#include <span>

#include "runs/call.hpp"

namespace glstatewatch {

// Before the call. An object that the run itself created can be bound only where the run has been.
// Returns whether it has changed nothing that a repetition rests on.
bool touch_bindings(Call& call, ObjectType type, std::span<const GLuint> names, bool all_from_this_run);

}  // namespace glstatewatch
