// Where an armed stub enters C++.
#include <cerrno>
#include <exception>
#include <utility>

#include "dispatch/dispatch.hpp"
#include "dispatch/lifetime.hpp"
#include "entry/routes.hpp"
#include "entry/window_system.hpp"
#include "platform/definitions.hpp"
#include "recording/shortcuts.hpp"

namespace glstatewatch {

namespace {

// The program's debug callback may throw, or its thread be cancelled, in a call that the hook has made.
struct RearmIfUnwound {
  const Outcome& outcome;
  ~RearmIfUnwound() {
    if (outcome.in_driver) glstatewatch_arming = &everything_armed;
  }
};

}  // namespace

// Returns the function that the stub goes on to, or null if the frame already holds the result.
extern "C" [[gnu::used]] void* glstatewatch_hook(CallFrame* frame, unsigned behaviour_and_route) {
  const unsigned route = behaviour_and_route & 0xFFFFU;
  const auto number = static_cast<std::uint16_t>(behaviour_and_route >> 16U);
  const Function& function = kFunctions[route % kFunctionCount];
  const Behaviour& behaviour = kBehaviours[number];

  const bool is_marker = behaviour.role == Role::region_begin || behaviour.role == Role::region_end;
  void* real = glstatewatch_routes[route].load(std::memory_order_relaxed);
  if (is_in_shim(real)) [[unlikely]] {
    real = is_marker ? nullptr : resolve_export(route);
  }
  frame->result() = 0;

  if (glstatewatch_arming == &nothing_armed || (real == nullptr && !is_marker)) return real;

  Outcome outcome{errno, false, false};
  const RearmIfUnwound rearm{outcome};
  const Arming* const armed_with = std::exchange(glstatewatch_arming, &nothing_armed);
  try {
    Call call{this_thread(), function, behaviour, number, *frame, real, outcome};
    Thread& thread = call.thread;
    if (thread.run != nullptr && armed_with == &thread.context->inside_regions && thread.stacks.is_fresh() &&
        take_shortcut(call, *thread.run)) {
      glstatewatch_arming = &arming_in_region(thread.run, *thread.context);
    } else {
      before_call(call);
      if (behaviour.role >= Role::get_proc_address) follow_window_system(call);
      glstatewatch_arming = &arming_for(thread);
    }
  } catch (const std::exception& problem) {
    if (outcome.in_driver) throw;
    give_up(problem.what());  // The thread stays unarmed, so the program goes on unwatched.
  }
  errno = outcome.program_errno;
  return outcome.answered ? nullptr : real;
}

}  // namespace glstatewatch
