// The colour, depth and stencil images that a call reaches through a framebuffer.
#pragma once

#include <vector>

#include "analyses/conflicts/access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

void add_planes(Call& call, const Use& use, std::vector<Access>& found);

}  // namespace glstatewatch
