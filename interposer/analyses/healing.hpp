// --restore and --isolate.
#pragma once

#include "runs/thread.hpp"

namespace glstatewatch {

// Ends a glBegin or a display list that the run left open, since nothing else can be put back before.
void close_what_is_open(Context& context);

// Puts back all that the run's log knows to have changed.
void restore_from_log(Run& run);

// Swaps the host's state for what the SDK last left. Regions with the same `sdk` share that state.
void enter_isolation(Run& run, const std::string& sdk);

// Makes the log compare with the host's values, so that the findings are those of a run without isolation.
void compare_with_host(Run& run);
void leave_isolation(Run& run);

}  // namespace glstatewatch
