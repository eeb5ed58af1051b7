// glBindTextureUnit and glBindTextures name no target, so each may change any binding of its units. Once a
// texture has been seen at its target, a bind of it is a write of that binding alone.
#pragma once

#include "recording/shortcuts/shortcuts.hpp"

namespace glstatewatch {

bool is_unit_bind(std::span<const Shortcut::Part> parts);

// With no getter and no allocation. Returns whether the call is recorded.
bool merge_unit_binds(Call& call, Run& run, const Shortcut& shortcut);

// Of a readable context.
void record_unit_binds(Call& call, Run& run, const Shortcut& shortcut);

}  // namespace glstatewatch
