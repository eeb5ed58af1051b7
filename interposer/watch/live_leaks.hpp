// Follows a leaked value until a call reads it or overwrites it.
#pragma once

#include "access.hpp"
#include "watch/call.hpp"

namespace glstatewatch {

// `words` are the setting's. Call `rearm` afterwards.
void add_live_leak(ContextState& context, FindingCounter& counter, const table::Row& row, table::Place place,
                   const Word* words);

// Drops the leaks whose value a run has replaced. Call `rearm` afterwards.
void drop_replaced_leaks(ContextState& context, Run& run);

void follow_live_leaks(Call& call, table::Units& units);

// Arms the calls that the context's live leaks, held errors and display lists need.
void rearm(ContextState& context);

}  // namespace glstatewatch
