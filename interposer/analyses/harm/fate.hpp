// What one call does to one live leak, and which calls can do anything to it.
#pragma once

#include "analyses/harm/live_leaks.hpp"
#include "analyses/reading/gates.hpp"

namespace glstatewatch {

enum class Fate : std::uint8_t { unchanged, needs_other_calls, used, overwritten };

// Before the call. Sets `being_set` if the call ends the leak, provided that it succeeds.
Fate fate_of(LiveLeak& leak, Call& call, table::Units& units, Gates& gates);

// Quick answers, from the call's behaviour and arguments alone.
bool may_be_set_by(const LiveLeak& leak, const Call& call);
bool is_plainly_unchanged_by(const LiveLeak& leak, const Call& call);

// After a call that has left the leak in place. False if a rerun's might not.
bool add_to_script(const LiveLeak& leak, const Call& call, Line& line);

void add_needs_of(const LiveLeak& leak, Needs& needs);

}  // namespace glstatewatch
