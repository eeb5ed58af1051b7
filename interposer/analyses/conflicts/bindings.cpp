#include "analyses/conflicts/bindings.hpp"

namespace glstatewatch {
namespace {

// A push reads many bindings, and a deletion disturbs them, without choosing any.
bool chooses(const Mark& mark) {
  return mark.written || mark.blamed || (mark.pending && mark.pending_action != Action::disturb);
}

bool chosen_in_open_run(Call& call, SettingNumber setting, table::Place place) {
  return std::ranges::any_of(call.thread.open_runs(), [&](const auto& run) {
    const Record* record = run->home == call.thread.context ? run->log.find(setting, place) : nullptr;
    if (record == nullptr || !record->read) return false;
    // A multi-bind of what is bound already leaves no mark.
    return table::kSettings[setting].spread == table::Spread::active_unit ||
           chooses(run->log.marks(*record)[0]);
  });
}

bool is_inherited(Call& call, Values& values, const Route& route) {
  return !chosen_in_open_run(call, route.setting, {route.index}) && !values.is_own(call, route);
}

// An SDK goes back to the host's framebuffer after passes of its own, and nobody is handed the window's.
bool is_hosts_framebuffer(Call& call, Run& run, Values& values, const Route& route) {
  const Record* record = run.log.find(route.setting, {});
  if (record == nullptr || !record->read) return route.value == 0 || !values.is_own(call, route);
  const Mark& mark = run.log.marks(*record)[0];
  return route.value == 0 ||
         (*run.log.before(*record) == route.value && (!chooses(mark) || (mark.blamed && mark.unsaved == 0)));
}

bool window_has(const table::Driver& driver, unsigned planes) {
  const bool depth = planes == Box::kDepth;
  if (driver.es || driver.compatibility) return driver.integer(depth ? GL_DEPTH_BITS : GL_STENCIL_BITS) != 0;
  GLint type = GL_FRAMEBUFFER_DEFAULT;
  if (bound_object(driver, Owner::framebuffer) == 0)
    driver.gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, depth ? GL_DEPTH : GL_STENCIL,
                                                  GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
  return type != GL_NONE;
}

struct InSwap {
  std::optional<bool> by_name;
};

// A hook that is loaded before the shim draws before the shim sees the swap.
bool is_named_like_a_swap(const StackFrame& frame) {
  const std::optional<Symbol> symbol = frame.symbol();
  return symbol && symbol->covers &&
         (symbol->name.starts_with("eglSwapBuffers") || symbol->name.starts_with("glXSwapBuffers"));
}

bool is_inside_swap(Call& call, const Link& swap) {
  Stack& stack = call.stack();
  if (std::ranges::find(stack.links, swap) != stack.links.end()) return true;
  std::optional<bool>& by_name = data_of<InSwap>(stack).by_name;
  if (!by_name) by_name = std::ranges::any_of(stack.frames, is_named_like_a_swap);
  return *by_name;
}

}  // namespace

bool is_unwitting(Call& call, Values& values, const Access& access) {
  if (!access.route || !access.replaces) return false;
  const Route& route = *access.route;
  if (call.party == Party::host) return !access.framebuffer && values.is_left_by_region(route);
  Run* run = call.thread.run;
  if (run == nullptr) return false;
  if (access.framebuffer) {
    return access.is_depth_or_stencil() && is_hosts_framebuffer(call, *run, values, route) &&
           (route.value != 0 || window_has(call.context().gl(), access.box.planes));
  }
  if (!access.vertex_array) return is_inherited(call, values, route);
  const GLuint array = *access.vertex_array;
  const std::optional<Origin> origin = call.context().containers.find(ObjectType::vertex_array, array).origin;
  return !(origin && origin->run != 0) &&
         is_inherited(call, values, {table::setting_of(Id::vertex_array_binding), 0, array}) &&
         !chosen_in_open_run(call, route.setting, {0, array, 0});
}

void check_swap_hook(Call& call, Run& run, Values& values, const Link& swap) {
  if (std::ranges::count(names_used_by(call), ObjectType::framebuffer, &NameUse::type) != 0) return;
  const Context& context = call.context();
  const Route route{table::setting_of(Id::draw_framebuffer_binding), 0,
                    bound_object(context.gl(), Owner::framebuffer)};
  if (route.value == 0 || !is_hosts_framebuffer(call, run, values, route) || !is_inside_swap(call, swap))
    return;
  const Subject subject{table::row_of(Id::draw_framebuffer_binding), {}};
  call.thread.ledger->count(
      subject.key(run.region, report::Kind::inherited, nullptr), [&](report::Finding& finding) {
        describe(finding, context, true, subject, &route.value, nullptr);
        if (const KeptCall* setter = values.hosts_call(route.setting, 0)) finding.set_by = setter->describe();
        finding.used_by = call.record()->describe();
        finding.hint = "the swap shows framebuffer 0, so what a hook draws here is not seen";
      });
}

}  // namespace glstatewatch
