// Opens and closes a thread's runs.
#pragma once

#include <string_view>

#include "runs/call.hpp"

namespace glstatewatch {

// Null past a limit, where the region cannot be counted.
RegionCounter* region_named(Thread& thread, std::string_view name);

// Null if regions nest too deeply. Without `sdk`, the region's name stands for it.
Run* begin_run(Call& call, RegionCounter* region, Opener opener, const std::string* sdk = nullptr);

// Ends the runs inside it too.
void end_run(Thread& thread, const Run& run);

// Leaves every run without judging it.
void abandon_runs(Thread& thread);

}  // namespace glstatewatch
