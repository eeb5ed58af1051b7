// Follows a leaked value until a call reads it or overwrites it.
#pragma once

#include "access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

// `words` are the setting's. Call `rearm` afterwards.
void add_live_leak(Context& context, FindingCounter& counter, const table::Row& row, table::Place place,
                   const Word* words);

// For a context that may be current on another thread. Whichever next makes it current adopts the leak.
void hand_over_leak(Context& context, FindingCounter& counter, const table::Row& row, table::Place place,
                    const Word* words);
void adopt_handed_over_leaks(Context& context);

// Drops the leaks whose value a run has replaced. Call `rearm` afterwards.
void drop_replaced_leaks(Context& context, Run& run);

// Returns whether the call sets a leaked value again. Then `confirm_overwrites` must follow, as the last
// step.
bool follow_live_leaks(Call& call, table::Units& units);

// Makes the call, since one that GL rejects leaves the leak in place.
void confirm_overwrites(Call& call);

}  // namespace glstatewatch
