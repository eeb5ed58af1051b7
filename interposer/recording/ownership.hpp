// Whose an object is: the host's, or the SDK's own.
#pragma once

#include <atomic>
#include <optional>

#include "runs/call.hpp"

namespace glstatewatch {

struct Ownership {
  bool sdks_own = false;                  // Created inside a region.
  const Module* unless_engine = nullptr;  // The editing library created it, and is not known to be an engine.
  bool made_by_editor = false;
};

// Without an editor, it is the creator that is taken to edit.
Ownership ownership_of(const std::optional<Origin>& origin, const Module* editor, const Run& run);

// Who renders outside regions matters only once a library has created objects there.
inline constinit std::atomic<bool> libraries_create_objects = false;

// For a draw or clear outside regions, from a place that the stubs do not know yet.
void note_rendering(Call& call);

// Rendering before the first region proves less than rendering after it, so each place is noted again.
void forget_render_sites();

}  // namespace glstatewatch
