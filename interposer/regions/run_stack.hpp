// Opens and closes a thread's runs.
#pragma once

#include <string_view>

#include "runs/call.hpp"

namespace glstatewatch {

// Whether no run is open, or the innermost is watched in the current context, on the thread's own stack.
inline bool has_plain_runs(const Thread& thread) {
  const Run* run = thread.top;
  return run == thread.run &&
         (run == nullptr || (run->fiber == nullptr && run->opener != Opener::loan && !run->last_switch));
}

// Lets a routine call begin or end runs.
template <class Change>
void change_runs_routinely(Call& call, Change change) {
  const bool were_plain = has_plain_runs(call.thread);
  change();
  call.keys_changed = were_plain && has_plain_runs(call.thread) ? KeysChanged::unsteady : KeysChanged::any;
}

// Null past a limit, where the region cannot be counted.
RegionCounter* region_named(Thread& thread, std::string_view name);

// Null if regions nest too deeply, or the call has begun a rerun.
Run* begin_run(Call& call, RegionCounter* region, Opener opener, const std::string* sdk = nullptr,
               const void* guest = nullptr, Terms terms = {});

// Its second half, which asks the driver nothing unless the run is audited or healed.
Run& open_run(Thread& thread, const Opening& opening);

// A run in a context that the host never uses. It counts, and no state is judged.
void begin_run_in_own_context(Call& call, RegionCounter* region);

// For a run that began with no context, once it has made one current.
void start_watching_late(Thread& thread, Run& run);

// Ends the runs inside it too. `next` is the host's call that shows it to be over.
void end_run(Thread& thread, const Run& run, const Call* next = nullptr);

// Leaves the innermost run without judging it, and says so.
void give_up_yielded_run(Thread& thread);

// Leaves every run without judging it.
void abandon_runs(Thread& thread);

}  // namespace glstatewatch
