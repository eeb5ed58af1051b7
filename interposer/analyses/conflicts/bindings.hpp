// Whether a call's party chose the object that the call reaches, or found it bound by the other.
#pragma once

#include "analyses/conflicts/values.hpp"

namespace glstatewatch {

bool is_unwitting(Call& call, Values& values, const Access& access);

// `inherited`: a draw inside a buffer swap goes into a framebuffer that the host left bound. `swap` is where
// the thread's last swap returns to.
void check_swap_hook(Call& call, Run& run, Values& values, const Link& swap);

}  // namespace glstatewatch
