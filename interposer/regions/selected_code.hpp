// Regions with no markers: the code that --library and --function select, and the labels that --group does.
#pragma once

#include <string>

#include "runs/call.hpp"

namespace glstatewatch {

// Begins a run at the first call from selected code, and ends it before the host's next call.
void follow_selected_code(Call& call);

// Whether --group selects this label.
bool note_group(const std::string& label);

// Names each pattern that matched nothing, with what came nearest.
void note_unmatched_patterns();

// For fork.
std::mutex& patterns_mutex();

}  // namespace glstatewatch
