// What the shim does about a call, before it is made.
#pragma once

#include "dispatch/plan.hpp"
#include "recording/ownership.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

void before_call(Call& call);

// A region's later draws need no hook, until something about them changes.
inline Arming& arming_in_region(const Run* run, Context& context) {
  if (context.inside_regions_signature != context.leak_signature) rearm_inside_regions(context);
  auto& armed = context.inside_regions.armed;
  if (context.quiet_draw != 0) armed[std::exchange(context.quiet_draw, 0)] = Arming::kAlways;
  const std::uint16_t draw = run != nullptr ? run->last_plain_draw : 0;
  if (draw != 0 && run->checked_for_inheritance[draw] && context.for_live_leaks->armed[draw] == 0) {
    armed[context.quiet_draw = draw] = 0;
  }
  return context.inside_regions;
}

inline bool sees_every_call(const Thread& thread) {
  return !thread.context || thread.counts_callers || thread.unreported_context || thread.context->list ||
         (thread.run != nullptr && thread.run->checks_each_call);
}

// Which of the thread's next calls need a hook.
inline Arming& arming_for(Thread& thread) {
  Context* context = thread.context.get();
  if (sees_every_call(thread)) return everything_armed;
  if (!context->watches_rendering && libraries_create_objects.load(std::memory_order_relaxed)) {
    context->watches_rendering = true;
    rearm_from_the_base(*context);
  }
  if (thread.host_calls) {
    thread.host_calls->arming = &context->outside_regions;
    return thread.depth == 0 && context->used_by_host && thread.host_made_current ? armed_unless_host
                                                                                  : everything_armed;
  }
  return thread.innermost == nullptr ? context->outside_regions : arming_in_region(thread.run, *context);
}

}  // namespace glstatewatch
