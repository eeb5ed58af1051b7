// Matches the patterns of --library, --function and --group, and remembers what they were tried on.
#pragma once

#include <string>

#include "process/stack.hpp"
#include "support/mutex.hpp"

namespace glstatewatch {

bool is_selected(const StackFrame& frame);
bool is_selected_group(const std::string& label);

// As --function matches it; empty if no symbol covers the frame.
std::string function_name(const StackFrame& frame);

// Names each pattern that matched nothing, with what came nearest.
void note_unmatched_patterns();

// For fork.
Mutex& patterns_mutex();

}  // namespace glstatewatch
