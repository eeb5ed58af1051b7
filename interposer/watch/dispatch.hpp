// What the shim does about a call, before it is made.
#pragma once

#include "watch/call.hpp"

namespace glstatewatch {

void before_call(Call& call);

// Which of the thread's next calls need a hook.
inline Arming& arming_for(Thread& thread) {
  ContextState* context = thread.context.get();
  const bool sees_all = context == nullptr || thread.counts_callers || thread.unreported_context ||
                        context->list || (thread.run != nullptr && thread.run->checks_each_call);
  if (sees_all) return everything_armed;
  if (thread.host_calls) {
    thread.host_calls->arming = &context->outside_regions;
    return thread.depth == 0 && context->used_by_host && thread.host_made_current ? armed_unless_host
                                                                                  : everything_armed;
  }
  return thread.innermost != nullptr ? context->inside_regions : context->outside_regions;
}

}  // namespace glstatewatch
