#include "recording/errors.hpp"

#include <algorithm>

#include "dispatch/plan.hpp"

namespace glstatewatch {
namespace {

// There are no more kinds, and some drivers never stop reporting a lost context.
constexpr int kMostErrors = 8;

}  // namespace

bool collect_errors(Thread& thread) {
  Context& context = *thread.context;
  if (!context.supported() || context.inside_begin()) return false;
  for (int i = 0; i < kMostErrors; ++i) {
    const GLenum error = context.gl().gl.GetError();
    if (error == GL_NO_ERROR) return i != 0;
    context.lost = context.lost || error == GL_CONTEXT_LOST;
    const bool dropped =
        context.has_one_error_flag ? !context.errors.empty() : std::ranges::count(context.errors, error) != 0;
    if (!dropped) context.errors.push_back(error);
    rearm(context);
    if (Run* run = thread.run; run != nullptr && run->error == GL_NO_ERROR) {
      run->error = error;
      run->error_call = run->last_call;
    }
  }
  return true;
}

void discard_own_errors(const Context& context) {
  for (int i = 0; i < kMostErrors && context.gl().gl.GetError() != GL_NO_ERROR; ++i) {
  }
}

void hand_back_error(Call& call) {
  Context& context = *call.thread.context;
  if (context.errors.empty() || context.inside_begin()) return;
  collect_errors(call.thread);
  const GLenum error = context.errors.front();
  context.errors.erase(context.errors.begin());
  for (const auto& run : call.thread.open_runs()) {
    if (run->home.get() == &context && (run->error == error || context.errors.empty()))
      run->error = GL_NO_ERROR;
  }
  rearm(context);
  call.answer(error);
}

}  // namespace glstatewatch
