// A run that begins where state cannot be read is skipped. That is harmless only if it changes nothing.
#pragma once

#include <algorithm>

#include "regions/run_stack.hpp"
#include "report/text.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct SkippedRuns {
  static constexpr bool kWithoutContext = true;
  static constexpr bool kSteady = true;

  static std::uint64_t needs_key(Thread& thread) {
    const Run* run = unrecorded_run(thread);
    return run == nullptr ? 0 : run->began_on.context == 0 ? 1 : 2;
  }

  static void ask(Thread& thread, Needs& needs) {
    const Run* run = unrecorded_run(thread);
    if (run != nullptr) needs.add_where(run->began_on.context == 0 ? switches : may_change_state);
  }

  static Follow on(const BeforeCall& event) {
    if (switches(event.call.behaviour)) return Follow::yes;
    journal().gap("a run of region " + report::in_quotes(event.call.thread.top->region->name) +
                  " was skipped, though its calls may have changed state");
    return Follow::no;
  }

  // With no context there was nothing to change, until the run makes one of the host's current.
  static void on(const AfterCall& event) {
    Thread& thread = event.call.thread;
    if (unrecorded_run(thread) != nullptr && thread.context && thread.context->used_by_host &&
        thread.context->readable())
      start_watching_late(thread, *thread.top);
  }

  // The innermost run, if it is skipped and no run around it sees its calls.
  static const Run* unrecorded_run(const Thread& thread) {
    return thread.run == nullptr && thread.top != nullptr && !thread.top->home &&
                   thread.top->region != nullptr && !thread.top->in_own_context
               ? thread.top
               : nullptr;
  }

  static bool switches(const Behaviour& behaviour) { return is_switch(behaviour.role); }

  static bool may_change_state(const Behaviour& behaviour) {
    const auto writes = [](const Effect& effect) { return is_write(effect.action); };
    return behaviour.object_type != ObjectType::none || calls_lists(behaviour.role) ||
           std::ranges::any_of(effects_in(behaviour.keyed), writes) ||
           std::ranges::any_of(effects_in(behaviour.unkeyed), writes);
  }
};

}  // namespace glstatewatch
