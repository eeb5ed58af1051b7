// Where an armed stub enters C++.
#include "calls/routes.hpp"
#include "dispatch/dispatch.hpp"
#include "platform/arming.hpp"
#include "platform/definitions.hpp"

namespace glstatewatch {

// Returns the function that the stub goes on to, or null if the frame already holds the result.
extern "C" [[gnu::used]] void* glstatewatch_hook(CallFrame* frame, unsigned behaviour_and_route) {
  const unsigned route = behaviour_and_route & 0xFFFFU;
  const auto number = static_cast<std::uint16_t>(behaviour_and_route >> 16U);
  const Behaviour& behaviour = kBehaviours[number];

  const bool is_marker = behaviour.role == Role::region_begin || behaviour.role == Role::region_end;
  void* real = glstatewatch_routes[route].load(std::memory_order_relaxed);
  if (is_in_shim(real)) [[unlikely]] {
    real = is_marker ? nullptr : resolve_export(route);
  }
  frame->result() = 0;
  if (glstatewatch_arming == &kNothingArmed || (real == nullptr && !is_marker)) return real;

  return dispatch({kFunctions[route % kFunctionCount], behaviour, *frame, real, number}) ? nullptr : real;
}

}  // namespace glstatewatch
