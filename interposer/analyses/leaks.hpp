// Turns an ended run into findings.
#pragma once

#include "runs/thread.hpp"

namespace glstatewatch {

// The run's log must be settled.
void judge(Thread& thread, Run& run);

// If another context or surface is current than when the run began.
[[gnu::cold]] void judge_context(Thread& thread, const Run& run, const Current& left_on, bool restored);

}  // namespace glstatewatch
