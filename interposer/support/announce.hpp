#pragma once

namespace glstatewatch {

// Hands an event to each step that handles it, in the order of dispatch/steps.hpp. It is defined there, so
// that the code which announces knows nothing of who listens.
template <class Event>
void announce(const Event& event);

}  // namespace glstatewatch
