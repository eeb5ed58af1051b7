#include "recording/switching.hpp"

#include "contexts/registry.hpp"
#include "findings/upkeep.hpp"
#include "platform/definitions.hpp"
#include "recording/audit.hpp"
#include "recording/errors.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

using GetProcAddress = void (*(*)(const char*))();

// The GetProcAddress of the library that made the context current, since a process may hold several.
GetProcAddress loader_beside(const Call& call) {
  const char* name = call.behaviour.egl ? "eglGetProcAddress" : "glXGetProcAddressARB";
  void* loader = definition_beside(call.real, name);
  return reinterpret_cast<GetProcAddress>(loader != nullptr ? loader : next_definition(name));
}

// Done right after a make-current call, because eglGetProcAddress resets the program's EGL error.
void set_up(Context& context, GetProcAddress loader) {
  auto driver = std::make_shared<table::Driver>();
  if (loader != nullptr) {
    driver->load([](void* given, const char* name) { return reinterpret_cast<GetProcAddress>(given)(name); },
                 reinterpret_cast<void*>(loader), {&context.began, &context.conditional_query});
  }
  context.driver = driver;
  context.has_gl = driver->version != 0;
  const auto text = [&](GLenum token) {
    const GLubyte* bytes = driver->gl.GetString == nullptr ? nullptr : driver->gl.GetString(token);
    return report::valid_utf8(bytes == nullptr ? "" : reinterpret_cast<const char*>(bytes));
  };
  context.info = {text(GL_VERSION), text(GL_RENDERER)};
  // Mesa keeps the first error and drops the later ones, where the specification allows a flag for each.
  context.has_one_error_flag = context.info.version.find("Mesa") != std::string::npos;
  if (context.supported()) driver->gl.GetIntegerv(GL_VIEWPORT, context.first_viewport.data());
}

void settle_before_leaving(Thread& thread) {
  if (!thread.context || !thread.context->readable()) return;
  if (thread.run != nullptr) collect_errors(thread);
  for (const auto& run : thread.open_runs()) {
    if (run.get() != thread.run && run.get() != thread.innermost) continue;
    if (run->home->share == thread.context->share) run->log.settle_all(thread.context->gl());
    if (run->home == thread.context && run->baseline.valid()) audit(*run);
  }
}

void become_current(Thread& thread, const Current& current, std::shared_ptr<Context> context) {
  thread.current = current;
  thread.context = std::move(context);
  thread.find_current_run();
  announce(ContextSwitched{thread});
}

Follow before_switch(Call& call) {
  const Current wanted = asked_for_by(call);
  const Current& current = call.thread.current;
  // Releasing one API's context leaves the other's.
  if (wanted.context == 0 && wanted.egl != current.egl) return Follow::no;
  if (wanted.context != current.context) settle_before_leaving(call.thread);
  return Follow::yes;
}

void after_switch(Call& call) {
  Thread& thread = call.thread;
  const Current wanted = asked_for_by(call);
  // A destroyed context may be made current again on its own thread, and is no longer in the registry.
  std::shared_ptr<Context> context =
      wanted.context == thread.current.context ? thread.context
      : wanted.context == 0                    ? nullptr
                            : context_registry().find(wanted.egl, wanted.display, wanted.context);
  if (context && !context->driver) set_up(*context, loader_beside(call));
  become_current(thread, wanted, std::move(context));
  if (thread.innermost != nullptr) thread.innermost->last_switch = call.record();
  if (!thread.context) return;

  note_context(*thread.context);
  if (thread.innermost != nullptr) return;
  thread.host_made_current = call.party == Party::host;
  if (thread.host_made_current) thread.context->used_by_host = true;
  if (const Module* module = call.stack().caller()) module->made_context_current = true;
}

}  // namespace

void Switching::ask(Thread& thread, Needs& needs) {
  if (thread.unreported_context) needs.add_every_call();
  needs.add({Role::create_context, Role::create_context_for_type, Role::destroy_context, Role::terminate,
             Role::make_current, Role::make_current_on_one, Role::release_thread});
}

void Switching::on(const CallArrives& event) {
  Thread& thread = event.call.thread;
  if (std::exchange(thread.unreported_context, false) && thread.context) note_context(*thread.context);
}

Follow Switching::on(const BeforeCall& event) {
  Call& call = event.call;
  switch (call.behaviour.role) {
    case Role::create_context:
    case Role::create_context_for_type:
      return Follow::yes;
    case Role::destroy_context:
      // Before the call, since another thread may be given the same handle right after it.
      context_registry().destroyed(call.word(1));
      return Follow::no;
    case Role::terminate:
      context_registry().terminated(call.word(0));
      return Follow::no;
    case Role::make_current:
    case Role::make_current_on_one:
    case Role::release_thread:
      return before_switch(call);
    default:
      return Follow::no;
  }
}

void Switching::on(const AfterCall& event) {
  Call& call = event.call;
  const Role role = call.behaviour.role;
  if (role == Role::create_context || role == Role::create_context_for_type) {
    context_registry().created(call.behaviour.egl, call.word(0), call.result(),
                               call.word(role == Role::create_context ? 2 : 3));
  } else if (static_cast<std::uint32_t>(call.result()) != 0) {
    after_switch(call);
  }
}

bool switch_back(Thread& thread, const Run& run) {
  if (thread.context != run.home) settle_before_leaving(thread);
  if (!run.began_on.make_current()) return false;
  become_current(thread, run.began_on, run.home);
  return true;
}

}  // namespace glstatewatch
