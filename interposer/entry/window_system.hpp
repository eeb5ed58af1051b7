// The GLX and EGL calls that create, switch and destroy contexts, and that hand out functions.
#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

void follow_window_system(Call& call);

}  // namespace glstatewatch
