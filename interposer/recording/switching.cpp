#include "recording/switching.hpp"

#include <cstring>

#include "analyses/harm/harm.hpp"
#include "contexts/registry.hpp"
#include "dispatch/lifetime.hpp"
#include "dispatch/plan.hpp"
#include "recording/audit.hpp"
#include "recording/errors.hpp"
#include "regions/run_stack.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

// Done right after a make-current call, because eglGetProcAddress resets the program's EGL error.
void set_up(Context& context, GetProcAddress loader) {
  auto driver = std::make_shared<table::Driver>();
  if (loader != nullptr) {
    driver->load([](void* given, const char* name) { return reinterpret_cast<GetProcAddress>(given)(name); },
                 reinterpret_cast<void*>(loader),
                 {&context.outside_regions.inside_begin, &context.conditional_query});
  }
  context.driver = driver;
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
  if (thread.context && thread.context->driver) {
    adopt_handed_over_leaks(*thread.context);
    rearm(*thread.context);
  }
  find_current_run(thread);
}

}  // namespace

void before_switch(Call& call, const Current& wanted) {
  if (wanted.context != call.thread.current.context) settle_before_leaving(call.thread);
}

void after_switch(Call& call, const Current& wanted, GetProcAddress loader) {
  Thread& thread = call.thread;
  // A destroyed context may be made current again on its own thread, and is no longer in the registry.
  const bool same = wanted.context == thread.current.context;
  become_current(thread, wanted,
                 same                  ? thread.context
                 : wanted.context == 0 ? nullptr
                                       : context_registry().find(wanted.egl, wanted.display, wanted.context));
  if (thread.innermost != nullptr) thread.innermost->last_switch = call.record();
  if (!thread.context) return;

  Context& context = *thread.context;
  if (!context.driver) set_up(context, loader);
  note_context(context);
  if (thread.innermost != nullptr) return;
  thread.host_made_current = call.stack().selected == nullptr;
  context.used_by_host = context.used_by_host || thread.host_made_current;
  if (const Module* module = call.stack().caller()) module->made_context_current = true;
}

bool switch_back(Thread& thread, const Run& run) {
  using Handle = std::uintptr_t;
  const Current& wanted = run.began_on;
  if (thread.context != run.home) settle_before_leaving(thread);
  const auto make_current = reinterpret_cast<int (*)(Handle, Handle, Handle, Handle)>(wanted.function);
  if (make_current(wanted.display, wanted.draw, wanted.one_surface ? wanted.context : wanted.read,
                   wanted.context) == 0)
    return false;
  become_current(thread, wanted, run.home);
  return true;
}

}  // namespace glstatewatch
