// The uniforms, textures and buffer ranges that a draw or a dispatch reads.
#pragma once

#include <vector>

#include "analyses/conflicts/access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

// Images that the shaders may only store to are added as writes.
void add_shader_inputs(Call& call, std::vector<Access>& found);

void add_vertices(Call& call, const Use& use, std::vector<Access>& found);

}  // namespace glstatewatch
