// Matches the patterns of --library, --function and --group, and remembers what they were tried on.
#pragma once

#include <string>

#include "process/patterns.hpp"
#include "support/mutex.hpp"

namespace glstatewatch {

// All that --library and --function select is one guest. This is its Run::guest.
inline const void* named_code() {
  static constexpr char kIdentity = 0;
  return &kIdentity;
}

bool is_selected(const StackFrame& frame);
bool is_selected_group(const std::string& label);

// Names each pattern that matched nothing, with what came nearest.
void note_unmatched_patterns();

// For fork.
Mutex& patterns_mutex();

}  // namespace glstatewatch
