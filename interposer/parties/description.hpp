// Puts the roster into the report.
#pragma once

#include "parties/roster.hpp"

namespace glstatewatch::parties {

// Under the roster's lock.
void publish(Roster& roster);

}  // namespace glstatewatch::parties
