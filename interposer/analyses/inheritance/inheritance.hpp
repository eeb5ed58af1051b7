// Finds the host's state that a region's draw, clear, upload or read-back relies on.
#pragma once

#include "access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

void find_inherited(Call& call, Run& run, table::Units& units);

}  // namespace glstatewatch
