// Follows which context is current on a thread.
#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

using GetProcAddress = void (*(*)(const char*))();

// Reads what the open regions did in the context that is being left.
void before_switch(Call& call, const Current& wanted);

// After a make-current call that succeeded.
void after_switch(Call& call, const Current& wanted, GetProcAddress loader);

// Makes current again what was when the run began. False if the window system refuses.
[[gnu::cold]] bool switch_back(Thread& thread, const Run& run);

}  // namespace glstatewatch
