#include "recording/window_system/switching.hpp"

#include <algorithm>

#include "contexts/registry.hpp"
#include "findings/upkeep.hpp"
#include "platform/definitions.hpp"
#include "recording/audit.hpp"
#include "recording/errors.hpp"
#include "recording/window_system/context_set_up.hpp"

namespace glstatewatch {
namespace {

void settle_before_leaving(Thread& thread) {
  if (!thread.context || !thread.context->readable()) return;
  if (thread.run != nullptr) collect_errors(thread);
  for (const auto& run : thread.open_runs()) {
    if (run.get() != thread.run && run.get() != thread.innermost) continue;
    if (run->home->share == thread.context->share) run->log.settle_all(thread.context->gl());
    if (run->home == thread.context && run->baseline.valid()) audit(*run);
  }
}

void attend_to(Thread& thread, CurrentContext next) {
  thread.current = next.current;
  thread.context = std::move(next.context);
  thread.find_current_run();
  announce(ContextSwitched{thread});
}

// Both stay current.
void turn_to(Thread& thread, CurrentContext& other) {
  settle_before_leaving(thread);
  attend_to(thread, std::exchange(other, {thread.current, thread.context}));
}

const void* file_of(const void* address) {
  const std::optional<Loaded> file = loaded_at(address);
  return file ? file->handle : nullptr;
}

// Two files may be one implementation, as a wrapper and what it wraps are, so the library is asked.
bool outlasts(const Current& earlier, const Current& made) {
  const void* library = file_of(earlier.function);
  if (earlier.context == made.context || library == nullptr || library == file_of(made.function))
    return false;
  const char* name = earlier.egl ? "eglGetCurrentContext" : "glXGetCurrentContext";
  void* getter = definition_beside(earlier.function, name);
  if (getter == nullptr) getter = next_definition(name);
  return getter != nullptr && reinterpret_cast<Handle (*)()>(getter)() == earlier.context;
}

void become_current(Thread& thread, CurrentContext made) {
  std::vector<CurrentContext>& others = thread.also_current;
  if (thread.context) others.push_back({thread.current, thread.context});
  std::erase_if(others, [&](const CurrentContext& each) {
    const bool stays = outlasts(each.current, made.current);
    if (!stays) each.context->is_current = false;
    return !stays;
  });
  if (made.context) ++made.context->switches;
  if (!made.context && !others.empty()) {
    made = std::move(others.back());
    others.pop_back();
  }
  if (made.context) made.context->is_current = true;
  attend_to(thread, std::move(made));
}

// A call belongs to the context whose functions are in its file. Failing that it comes through a dispatcher,
// such as glvnd, whose functions are in a file that exports none. What is no GL call is taken for the oldest.
int claim_on(const Call& call, const Context& context) {
  if (!call.behaviour.is_gl) return -static_cast<int>(context.id);
  const auto* function = reinterpret_cast<const void*>(context.gl().gl.GetError);
  if (file_of(function) == file_of(call.real)) return 2;
  return definition_beside(function, "glGetError") == nullptr ? 1 : 0;
}

void turn_to_context_of(Call& call) {
  Thread& thread = call.thread;
  if (!call.behaviour.is_gl && thread.depth != 0) return;
  for (CurrentContext& other : thread.also_current) {
    if (claim_on(call, *other.context) > claim_on(call, *thread.context)) turn_to(thread, other);
  }
}

}  // namespace

void Switching::ask(Thread& thread, Needs& needs) {
  if (sees_every_call(thread)) needs.add_every_call();
  needs.add({Role::make_current, Role::make_current_on_one, Role::release_thread});
}

[[gnu::noinline]] void Switching::on(const CallArrives& event) {
  Thread& thread = event.call.thread;
  if (std::exchange(thread.unreported_context, false) && thread.context) note_context(*thread.context);
  turn_to_context_of(event.call);
}

[[gnu::noinline]] Follow Switching::on(const BeforeCall& event) {
  Call& call = event.call;
  if (!is_switch(call.behaviour.role)) return Follow::no;
  if (asked_for_by(call).context != call.thread.current.context) settle_before_leaving(call.thread);
  return Follow::yes;
}

void Switching::on(const AfterCall& event) {
  Call& call = event.call;
  Thread& thread = call.thread;
  if (static_cast<std::uint32_t>(call.result()) == 0) return;
  const Current made = asked_for_by(call);
  // A destroyed context may be made current again on its own thread, and is no longer in the registry.
  const std::shared_ptr<Context> context = made.context == thread.current.context ? thread.context
                                           : made.context == 0
                                               ? nullptr
                                               : registry().context(made.egl, made.display, made.context);
  if (context && !context->driver) set_up(*context, call);
  become_current(thread, {made, context});
  if (thread.innermost != nullptr) thread.innermost->last_switch = call.record();
  if (!context) return;

  note_context(*context);
  if (thread.innermost != nullptr) return;
  thread.host_made_current = call.party == Party::host;
  if (thread.host_made_current) context->note_use_by_host();
  if (const Module* module = call.stack().caller()) module->made_context_current = true;
}

void Switching::on(const RunEnding& event) {
  Thread& thread = event.thread;
  const auto home = std::ranges::find(thread.also_current, event.run.home, &CurrentContext::context);
  if (home != thread.also_current.end()) turn_to(thread, *home);
  event.run.left_on = thread.current;
}

bool switch_back(Thread& thread, const Current& wanted, const std::shared_ptr<Context>& context) {
  // GLX would end the process. Its drawables may be plain windows, which the registry does not hold.
  const auto is_gone = [&](Handle surface) { return wanted.egl && surface != 0 && !registry().has(surface); };
  if (context->destroyed || (context->is_current && thread.context != context) || is_gone(wanted.draw) ||
      is_gone(wanted.read))
    return false;
  if (thread.context != context) settle_before_leaving(thread);
  if (!wanted.make_current()) return false;
  become_current(thread, {wanted, context});
  return true;
}

}  // namespace glstatewatch
