// Gives an SDK GL state of its own. Regions with the same `Run::sdk` share it.
#pragma once

#include "runs/run.hpp"

namespace glstatewatch {

struct IsolatedState {
  glstate::Snapshot context;
  glstate::Snapshot default_vertex_array;
};

// Swaps the host's state for what the SDK last left.
void enter_isolation(Run& run);

// Makes the log compare with the host's values, so that the findings are those of a run without isolation.
void compare_with_host(Run& run);

// An SDK may rely on a binding of the host's, without which its call is an error. That error is the
// isolation's: it is taken back, and from then on the SDK gets the host's binding.
void excuse_error_of_isolation(Run& run);

void keep_sdk_state(Run& run);
const IsolatedState& host_state_of(Run& run);
void bring_back(const IsolatedState& state);

}  // namespace glstatewatch
