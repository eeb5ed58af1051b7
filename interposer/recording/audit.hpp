// Full captures, which catch the changes that no hook saw.
#pragma once

#include "runs/thread.hpp"

namespace glstatewatch {

// Whether this run of the region is one that --capture auto checks in full.
bool is_audited(const RegionCounter& region);

// Enters in the run's log, without blame, what differs from its baseline and from what the log knows.
void audit(Run& run);

}  // namespace glstatewatch
