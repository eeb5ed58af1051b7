#include "recording/errors.hpp"

#include <algorithm>

namespace glstatewatch {
namespace {

// There are no more kinds, and some drivers never stop reporting a lost context.
constexpr int kMostErrors = 8;

void keep_error(Thread& thread, GLenum error, Party raised_by) {
  Context& context = *thread.context;
  context.lost = context.lost || error == GL_CONTEXT_LOST;
  const bool dropped = context.has_one_error_flag
                           ? !context.errors.empty()
                           : std::ranges::count(context.errors, error, &PendingError::code) != 0;
  Run* run = thread.run;
  if (run != nullptr) ++context.errors_in_runs;
  if (!dropped) context.errors.push_back({error, raised_by, run != nullptr ? run->serial : 0});
  if (run != nullptr && run->error == GL_NO_ERROR) {
    run->error = error;
    run->error_call = run->last_call;
  }
}

void hand_back_error(Call& call) {
  Context& context = call.context();
  if (context.errors.empty() || context.inside_begin()) return;
  collect_errors(call.thread);
  const PendingError error = context.errors.front();
  context.errors.erase(context.errors.begin());
  for (const auto& run : call.thread.open_runs()) {
    if (run->home.get() == &context && (run->error == error.code || context.errors.empty()))
      run->error = GL_NO_ERROR;
  }
  call.answer(error.code);
  announce(ErrorTaken{call, error});
}

}  // namespace

void ErrorKeeper::ask(Thread& thread, Needs& needs) {
  if (checks_each_call(thread)) needs.add_every_gl_call();
  if (!thread.context->errors.empty() || thread.run != nullptr) needs.add({Role::get_error});
}

bool ErrorKeeper::on(const RoutineCall& event) {
  Call& call = event.call;
  Context& context = call.context();
  if (on(SettledCall{call})) return true;
  if (checks_each_call(call.thread) || call.behaviour.role != Role::get_error || !context.errors.empty() ||
      !context.readable() || collect_errors(call.thread))
    return false;
  call.answer(GL_NO_ERROR);
  ++call.calm_steps;
  return true;
}

void ErrorKeeper::on(const BeforeCall& event) {
  Call& call = event.call;
  if (checks_each_call(call.thread)) {
    collect_errors(call.thread);
    // Between glBegin and glEnd there is no asking, so no single call can be blamed.
    call.thread.run->last_call = call.context().inside_begin() ? CallRef() : call.record();
  }
  if (call.behaviour.role != Role::get_error) return;
  // The recorder must learn of an error that the run takes for itself.
  if (call.thread.run != nullptr) collect_errors(call.thread);
  hand_back_error(call);
}

[[gnu::cold, gnu::noinline]] void keep_errors(Thread& thread, GLenum first, Party raised_by) {
  GLenum error = first;
  for (int count = 1; error != GL_NO_ERROR; ++count) {
    keep_error(thread, error, raised_by);
    error = count < kMostErrors ? thread.context->gl().gl.GetError() : GL_NO_ERROR;
  }
}

bool discard_own_errors(const Context& context) {
  int count = 0;
  while (count < kMostErrors && context.gl().gl.GetError() != GL_NO_ERROR) ++count;
  return count != 0;
}

}  // namespace glstatewatch
