// Where a program and its toolkit take turns within one function, a run is only a piece of a guest's work.
#pragma once

#include "findings/subject.hpp"
#include "runs/run.hpp"

namespace glstatewatch {

// Whether the change is one that the host asked its toolkit for, or undoes the guest's own earlier in the
// frame. `before` and `after` are the setting's words.
bool is_no_leak_of_guest(Run& run, const Subject& subject, const Word* before, const Word* after);

}  // namespace glstatewatch
