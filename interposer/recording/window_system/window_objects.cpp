#include "recording/window_system/window_objects.hpp"

#include "contexts/registry.hpp"

namespace glstatewatch {
namespace {

// Between the two halves of a hook.
struct BeingDestroyed {
  Registry::Removed objects;
};

std::string_view type_made_by(const Call& call, bool is_context) {
  const auto is_named = [&](std::string_view part) {
    return call.function.name().find(part) != std::string_view::npos;
  };
  if (!call.behaviour.egl) return is_context ? "glx_context" : "glx_drawable";
  if (is_context) return "egl_context";
  return is_named("Image") ? "egl_image" : is_named("Sync") ? "egl_sync" : "egl_surface";
}

void created(Call& call) {
  if (call.result() == 0) return;
  const Role role = call.behaviour.role;
  const bool egl = call.behaviour.egl;
  const bool is_context = role != Role::create_window_object;
  // Selected code may make its context before it has a run.
  const std::uint64_t run = call.party == Party::sdk ? ++call.thread.next_serial : 0;
  WindowObject object{type_made_by(call, is_context), egl ? call.word(0) : 0,
                      Origin{call.stack().caller(), run}, nullptr};
  if (is_context) {
    const Handle shares_with = call.word(role == Role::create_context ? 2 : 3);
    object.context = std::make_shared<Context>(
        shares_with == 0 ? std::make_shared<ShareGroup>()
                         : registry().context(egl, call.word(0), shares_with)->share);
  }
  registry().add(call.result(), std::move(object));
}

void destroyed(Call& call) {
  for (auto& [handle, object] : std::exchange(data_of<BeingDestroyed>(call.thread).objects, {})) {
    if (!has_succeeded(call)) {
      registry().add(handle, std::move(object));
      continue;
    }
    if (object.context) object.context->destroyed = true;
    announce(WindowObjectDestroyed{call, handle, object});
  }
}

bool destroys(Role role) {
  return role == Role::destroy_context || role == Role::destroy_window_object || role == Role::terminate;
}

}  // namespace

void WindowObjects::ask(Thread& /*thread*/, Needs& needs) {
  needs.add({Role::create_context, Role::create_context_for_type, Role::create_window_object,
             Role::destroy_context, Role::destroy_window_object, Role::terminate});
}

Follow WindowObjects::on(const BeforeCall& event) {
  Call& call = event.call;
  const Role role = call.behaviour.role;
  if (destroys(role)) {
    data_of<BeingDestroyed>(call.thread).objects =
        role == Role::terminate ? registry().remove_all_of(call.word(0)) : registry().remove(call.word(1));
  }
  return Follow::yes;
}

void WindowObjects::on(const AfterCall& event) {
  destroys(event.call.behaviour.role) ? destroyed(event.call) : created(event.call);
}

}  // namespace glstatewatch
