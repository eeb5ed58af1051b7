// The thread's rerun: whether a script holds for it, and what its end comes to.
#pragma once

#include "dispatch/reruns/variants.hpp"

namespace glstatewatch {

struct Rerun {
  Script* script = nullptr;    // Null between reruns.
  Variant* variant = nullptr;  // Of the last, between them.
  Variant* earlier = nullptr;  // Of the one before it.
  const Line* switched_at = nullptr;
  bool has_declined = false;  // To begin one at the call that is on its way to the steps.
  const Arming* hosts_arming = nullptr;
  alignas(8) Script::Words before{};
};

inline constinit thread_local Rerun rerun;

inline std::span<const Line> lines_before(const Arming& armed) {
  return {rerun.script->lines.data(), static_cast<const Line*>(armed.repetitions)};
}

// With no getter. If true, `has_same_state` decides, which may ask the driver.
bool may_follow(const Thread& thread, std::uint64_t situation, const RegionCounter& region,
                const Variant& variant);
bool has_same_state(Thread& thread, Script& script, std::span<const Overwritten> overwritten = {});

// All that the script writes.
void read_values(const table::Driver& driver, const Script& script, Word* out);

// Whether the call shows that the run is over.
bool ends_run(Thread& thread, std::span<const Line> followed, const CallFrame& frame,
              const Behaviour& behaviour);

// At its end. It reads `now`.
bool has_scripts_findings(const Context& context, Script::Words& now);

// After that was true. Returns what to arm.
const Arming* end_rerun(Thread& thread, const Script::Words& now);

}  // namespace glstatewatch
