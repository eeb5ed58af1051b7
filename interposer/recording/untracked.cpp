#include "recording/untracked.hpp"

#include <fmt/core.h>

#include "report/text.hpp"

namespace glstatewatch {
namespace {

// What eglBindAPI has set.
struct BoundApi {
  GLenum api = 0x30A0;  // EGL_OPENGL_ES_API
};

// What it was before a run's first eglBindAPI.
struct FirstApi {
  std::uint64_t run = 0;
  GLenum api = 0;
};

}  // namespace

void Untracked::ask(Thread& thread, Needs& needs) {
  needs.add({Role::bind_api});
  if (thread.party() == Party::sdk) needs.add({Role::set_untracked});
}

[[gnu::noinline]] Follow Untracked::on(const BeforeCall& event) {
  Call& call = event.call;
  if (call.behaviour.role == Role::bind_api) return Follow::yes;
  if (const Run* run = call.thread.innermost)
    note_untracked(*run, fmt::format("the swap interval with {}", call.function.name()));
  return Follow::no;
}

void Untracked::on(const AfterCall& event) {
  Call& call = event.call;
  if (!has_succeeded(call)) return;
  const GLenum before = std::exchange(data_of<BoundApi>(call.thread).api, call.number(0));
  if (Run* run = call.thread.innermost) {
    auto& first = data_of<FirstApi>(*run);
    if (std::exchange(first.run, run->serial) != run->serial) first.api = before;
  }
}

void Untracked::on(const RunEnded& event) {
  const auto& first = data_of<FirstApi>(event.run);
  if (first.run == event.run.serial && first.api != data_of<BoundApi>(event.thread).api)
    note_untracked(event.run, "another client API with eglBindAPI");
}

void note_untracked(const Run& run, std::string_view what) {
  journal().note(fmt::format("region {} sets {}, which is not tracked: a leak of it fails no check",
                             report::in_quotes(run.region->name), what));
}

}  // namespace glstatewatch
