// Where an armed stub enters C++.
#include <cerrno>
#include <exception>

#include "entry/routes.hpp"
#include "entry/window_system.hpp"
#include "watch/dispatch.hpp"
#include "watch/lifetime.hpp"

namespace glstatewatch {

// Returns the function that the stub goes on to, or null if the frame already holds the result.
extern "C" [[gnu::used]] void* glstatewatch_hook(CallFrame* frame, unsigned behaviour_and_route) {
  const unsigned route = behaviour_and_route & 0xFFFFU;
  const auto number = static_cast<std::uint16_t>(behaviour_and_route >> 16U);
  const Function& function = kFunctions[route % kFunctionCount];
  const Behaviour& behaviour = kBehaviours[number];
  // The driver's work between two hooks pushes the tables out of the cache.
  __builtin_prefetch(kEffects.data() + behaviour.unkeyed.first);
  const bool is_marker = behaviour.role == Role::region_begin || behaviour.role == Role::region_end;
  void* real = glstatewatch_routes[route].load(std::memory_order_relaxed);
  if (real == nullptr && !is_marker) [[unlikely]] {
    real = resolve_export(route);
  }
  frame->result() = 0;

  if (glstatewatch_arming == &nothing_armed || (real == nullptr && !is_marker)) return real;

  Outcome outcome{errno, false};
  glstatewatch_arming = &nothing_armed;
  try {
    Call call{this_thread(), function, behaviour, number, *frame, real, outcome};
    before_call(call);
    if (behaviour.role >= Role::get_proc_address) follow_window_system(call);
    glstatewatch_arming = &arming_for(call.thread);
  } catch (const std::exception& problem) {
    give_up(problem.what());  // The thread stays unarmed, so the program goes on unwatched.
  }
  errno = outcome.program_errno;
  return outcome.answered ? nullptr : real;
}

}  // namespace glstatewatch
