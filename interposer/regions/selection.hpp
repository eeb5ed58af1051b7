// Matches the patterns of --library, --function and --group, and remembers what they were tried on.
#pragma once

#include <mutex>
#include <string>

#include "process/stack.hpp"

namespace glstatewatch {

bool is_selected(const StackFrame& frame);
bool is_selected_group(const std::string& label);

// As --function matches it; empty if no symbol covers the frame.
std::string function_name(const StackFrame& frame);

// Names each pattern that matched nothing, with what came nearest.
void note_unmatched_patterns();

// For fork.
std::mutex& patterns_mutex();

}  // namespace glstatewatch
