// glGetError consumes the error, so the shim keeps what it takes and hands it to the program.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct ErrorKeeper {
  static std::uint64_t needs_key(Thread& thread) {
    return (thread.context->errors.empty() ? 0U : 1U) | (checks_each_call(thread) ? 2U : 0U);
  }
  static void ask(Thread& thread, Needs& needs);
  // Between glBegin and glEnd there is no asking.
  static bool on(const SettledCall& event) {
    const Call& call = event.call;
    return call.context().inside_begin() && checks_each_call(call.thread) && !call.thread.run->last_call;
  }
  static bool on(const RoutineCall& event);
  static void on(const BeforeCall& event);

  static bool checks_each_call(const Thread& thread) {
    return thread.run != nullptr && thread.run->checks_each_call;
  }
};

// For an error that has been taken from the driver, and all that it has beside.
void keep_errors(Thread& thread, GLenum first, Party raised_by);

// Takes the driver's pending errors, and charges them to the run that is open. Returns whether there were
// any.
inline bool collect_errors(Thread& thread, Party raised_by) {
  const Context& context = *thread.context;
  if (!context.supported() || context.inside_begin()) return false;
  const GLenum error = context.gl().gl.GetError();
  if (error != GL_NO_ERROR) keep_errors(thread, error, raised_by);
  return error != GL_NO_ERROR;
}
inline bool collect_errors(Thread& thread) { return collect_errors(thread, thread.party()); }

// Drops whatever the shim's own calls have raised since, and returns whether there was any.
bool discard_own_errors(const Context& context);

}  // namespace glstatewatch
