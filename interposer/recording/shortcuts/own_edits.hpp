// Edits of an object that a run has made need no record. These make sure that it is such an object.
#pragma once

#include "runs/call.hpp"
#include "runs/draft.hpp"

namespace glstatewatch {

inline GLenum target_of(const Effect& effect, const Call& call) {
  if (effect.object == ObjectFrom::bound) return 0;
  return effect.object == ObjectFrom::fixed_target ? effect.index_base : call.number(effect.object_argument);
}

// As far as that can be told with no getter.
bool edits_object_from_run(const Call& call, Run& run, const Effect& effect);

// After that was true. Returns whether it will stay so for all calls with this first argument, until an
// upset.
bool keep_to_objects_from_runs(const Call& call, Run& run, const Effect& effect);

// For a call that joins those of a binding whose edits are not looked at.
void check_bound_object(const Call& call, Record& record);

// Returns whether the line will edit such an object in each rerun. It narrows the line that binds it.
bool script_own_edit(const Call& call, Run& run, const Effect& effect, Line& line);

}  // namespace glstatewatch
