// Who made each shader program. Parties hand each other textures and framebuffers, but only the code of one
// party knows a program well enough to use it.
#pragma once

#include <span>

#include "parties/roster.hpp"
#include "runs/call.hpp"

namespace glstatewatch::parties {

// Both under the roster's lock, with a stack that has a stretch.
void note_program_made(const ObjectKey& program, std::span<const Stretch> stretches);
void note_program_use(Call& call, Participant& user);

}  // namespace glstatewatch::parties
