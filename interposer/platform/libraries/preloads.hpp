// The order of preloaded libraries.
#pragma once

#include <initializer_list>

namespace glstatewatch {

// If a library that was preloaded before the shim defines one of the functions, starts the program again with
// the shim first. Returns if there is none, or if that cannot be done.
void restart_ahead_of(std::initializer_list<const char*> functions);

}  // namespace glstatewatch
