// Whether a call in a run is certain to read a piece of state that the run has not set.
#pragma once

#include "analyses/reading/gates.hpp"

namespace glstatewatch {

// `expected` are the setting's words as the caller takes them to be. State inside a vertex array is the
// default one's.
bool reads_unset(Call& call, table::Units& units, Gates& gates, SettingNumber setting, std::uint32_t index,
                 const Word* expected);

}  // namespace glstatewatch
