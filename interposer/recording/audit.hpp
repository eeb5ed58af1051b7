// Full captures, which catch the changes that no hook saw.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Audits {
  // Takes the baseline, if this run is one that is checked in full.
  static void on(const RunBegan& event);
};

// The first count of earlier runs, from `runs` on, at which a region may be audited.
std::uint64_t next_audit(std::uint64_t runs);

// If not, a run that is due goes without.
bool can_afford_periodic_audit(Thread& thread);

// For a region whose calls may all pass the shim by, so that each run is checked in full.
void expect_bypassing(RegionCounter& region, bool expected);

// Enters in the run's log, without blame, what differs from its baseline and from what the log knows.
void audit(Run& run);

}  // namespace glstatewatch
