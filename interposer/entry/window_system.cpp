#include "entry/window_system.hpp"

#include "contexts/registry.hpp"
#include "entry/routes.hpp"
#include "platform/definitions.hpp"
#include "recording/switching.hpp"

namespace glstatewatch {
namespace {

// The GetProcAddress of the library that made the context current, since a process may hold several.
GetProcAddress loader_beside(const Call& call) {
  const char* name = call.behaviour.egl ? "eglGetProcAddress" : "glXGetProcAddressARB";
  void* loader = definition_beside(call.real, name);
  return reinterpret_cast<GetProcAddress>(loader != nullptr ? loader : next_definition(name));
}

void make_current(Call& call, Current wanted) {
  Thread& thread = call.thread;
  // Releasing one API's context leaves the other's.
  const bool applies = wanted.context != 0 || thread.current.egl == wanted.egl;
  if (wanted.context == 0) wanted = {};
  if (applies) before_switch(call, wanted);
  if (static_cast<std::uint32_t>(call.forward()) != 0 && applies)
    after_switch(call, wanted, loader_beside(call));
}

}  // namespace

void follow_window_system(Call& call) {
  const bool egl = call.behaviour.egl;
  const auto argument = [&](std::size_t number) { return call.frame.words[number]; };
  switch (call.behaviour.role) {
    case Role::get_proc_address:
      call.frame.result() = reinterpret_cast<std::uintptr_t>(
          stub_for(reinterpret_cast<const char*>(argument(0)), reinterpret_cast<void*>(call.forward())));
      break;
    case Role::create_context:
      context_registry().created(egl, argument(0), call.forward(), argument(2));
      break;
    case Role::create_context_for_type:
      context_registry().created(egl, argument(0), call.forward(), argument(3));
      break;
    case Role::destroy_context:
      // Before the call, since another thread may be given the same handle right after it.
      context_registry().destroyed(argument(1));
      break;
    case Role::terminate:
      context_registry().terminated(argument(0));
      break;
    case Role::make_current:
      make_current(call, {egl, argument(0), argument(1), argument(2), argument(3), call.real, false});
      break;
    case Role::make_current_on_one:
      make_current(call, {egl, argument(0), argument(1), argument(1), argument(2), call.real, true});
      break;
    case Role::release_thread:
      make_current(call, {.egl = true});
      break;
    default:
      break;
  }
}

}  // namespace glstatewatch
