// The one ordered list of all that the shim does. Each event goes to the steps in this order.
#pragma once

#include "analyses/callers.hpp"
#include "analyses/conflicts/conflicts.hpp"
#include "analyses/conflicts/missing_contexts.hpp"
#include "analyses/foreign_errors.hpp"
#include "analyses/harm/harm.hpp"
#include "analyses/healing/healing.hpp"
#include "analyses/inheritance/inheritance.hpp"
#include "analyses/latent.hpp"
#include "analyses/leaks.hpp"
#include "analyses/left_current.hpp"
#include "analyses/objects/deletions.hpp"
#include "analyses/objects/growth.hpp"
#include "analyses/objects/persistent_maps.hpp"
#include "analyses/pending_errors.hpp"
#include "analyses/proof/proof.hpp"
#include "analyses/unbalanced.hpp"
#include "dispatch/reruns/reruns.hpp"
#include "dispatch/reruns/scripts.hpp"
#include "dispatch/step_list.hpp"
#include "parties/learning.hpp"
#include "recording/audit.hpp"
#include "recording/changes/unrecorded_changes.hpp"
#include "recording/engines.hpp"
#include "recording/errors.hpp"
#include "recording/legacy.hpp"
#include "recording/object_lifetimes.hpp"
#include "recording/recorder.hpp"
#include "recording/untracked.hpp"
#include "recording/window_system/frames.hpp"
#include "recording/window_system/look_ups.hpp"
#include "recording/window_system/switching.hpp"
#include "recording/window_system/window_objects.hpp"
#include "regions/fibers.hpp"
#include "regions/groups.hpp"
#include "regions/loans.hpp"
#include "regions/lone_selection.hpp"
#include "regions/markers.hpp"
#include "regions/overlays.hpp"
#include "regions/pending_runs.hpp"
#include "regions/selected_code.hpp"
#include "regions/skipped_runs.hpp"

namespace glstatewatch {

using Steps = StepList<
    // Which context is current. Healing may switch back before a call, and isolates before a baseline is
    // taken.
    Switching, Loans, Healing,
    // Which run a call belongs to.
    Fibers, PendingRuns, PartyLearning, SelectedCode, Overlays, Markers, Groups, SkippedRuns, Audits,
    // These look at the state as a call finds it, before the recorder marks what the call writes.
    ErrorKeeper, Harm, Conflicts, Inheritance, Proof,
    // Legacy comes last, since after it a glBegin counts as open and nothing can be read.
    UnrecordedChanges, Recorder, Engines, ObjectLifetimes, Legacy,
    // In any order.
    Callers, Deletions, ForeignErrors, Growth, Latent, Leaks, LeftCurrent, LoneSelection, LookUps,
    MissingContexts, PendingErrors, PersistentMaps, Unbalanced, Untracked, WindowObjects,
    // A script is written only where none is followed.
    Reruns, Scripts,
    // It may end the process.
    Frames>;

}  // namespace glstatewatch
