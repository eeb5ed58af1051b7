#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

// Learns what the context has. `call` has just made it current for the first time.
[[gnu::cold]] void set_up(Context& context, const Call& call);

// Tells the user that a setting is not watched.
[[gnu::cold]] void note_rejected_getter(SettingNumber setting);

}  // namespace glstatewatch
