// Opens and closes a thread's regions.
#pragma once

#include <string_view>

#include "runs/call.hpp"

namespace glstatewatch {

// Null past a limit, where the region cannot be counted.
RegionCounter* region_named(Thread& thread, std::string_view name);

// Null if regions nest too deeply.
Run* begin_run(Call& call, RegionCounter* region, Opener opener);

// Ends the runs inside it too.
void end_run(Thread& thread, const Run& run);

// Leaves every run without judging it.
void abandon_runs(Thread& thread);

// Points `thread.run` and `thread.innermost` at the right runs.
void find_current_run(Thread& thread);

void begin_marker(Call& call);
void end_marker(Call& call);
void push_group(Call& call);
void pop_group(Call& call);

// For the regions that are open when their thread ends.
void report_left_open(Thread& thread);

}  // namespace glstatewatch
