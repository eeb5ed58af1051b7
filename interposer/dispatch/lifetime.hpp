// The start and end of threads and of the process, and fork.
#pragma once

#include "runs/thread.hpp"

namespace glstatewatch {

[[gnu::cold]] Thread& new_thread();
inline Thread& this_thread() { return current_thread != nullptr ? *current_thread : new_thread(); }

// For an end without exit handlers. Returns the status to end with.
int leave_process(int status);

}  // namespace glstatewatch
