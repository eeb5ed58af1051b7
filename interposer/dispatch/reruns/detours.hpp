// A rerun that leaves its script goes on with another of its region's, or the steps catch up with it.
#pragma once

#include "dispatch/reruns/reruns.hpp"

namespace glstatewatch {

// For a call that is neither the next line nor an end as scripted. `error` has been taken from the driver.
Reruns::Outcome leave_script(Thread& thread, const CallFrame& frame, std::uint32_t behaviour_and_route,
                             std::size_t followed, GLenum error);

// Where no other script can be tried.
void catch_up_at_once(const Arming& was_armed);

}  // namespace glstatewatch
