// Gives an SDK GL state of its own. Regions with the same `Run::sdk` share it.
#pragma once

#include "runs/run.hpp"

namespace glstatewatch {

// Swaps the host's state for what the SDK last left.
void enter_isolation(Run& run);

// Makes the log compare with the host's values, so that the findings are those of a run without isolation.
void compare_with_host(Run& run);

void keep_sdk_state(Run& run);
void bring_back_host_state(Run& run);

}  // namespace glstatewatch
