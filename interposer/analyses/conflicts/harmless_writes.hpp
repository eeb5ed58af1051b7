// Quick ways to tell, between spells, that a run's upload or clear reaches only what the run has chosen.
#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

bool writes_what_it_has_chosen(const Call& call, Run& run);

// Whatever its other arguments are.
bool is_harmless_by_first_argument(const Call& call, Run& run);

bool only_clears(const Call& call);

// The last such call, as far as others like it are harmless too.
struct HarmlessWrite {
  void remember(const Call& call);

  [[nodiscard]] bool is_like(const Call& call) const {
    const StateChanges& changes = call.context().changes;
    return function == &call.function && target == call.number(0) && stretch == changes.stretch() &&
           (unit == 0 || changes.is_known_as(kActiveUnit, unit));
  }

  const Function* function = nullptr;
  GLenum target = 0;  // Or the mask of a clear.
  GLenum unit = 0;    // The active one, if it matters.
  std::uint64_t stretch = 0;
};

}  // namespace glstatewatch
