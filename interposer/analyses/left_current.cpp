#include "analyses/left_current.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace glstatewatch {
namespace {

struct Part {
  const char* hint;
  Handle Current::* handle;
};

constexpr std::array<Part, 3> kParts = {
    {{"the handles are of contexts", &Current::context},
     {"the context is the same; the handles are of draw surfaces", &Current::draw},
     {"the context is the same; the handles are of read surfaces", &Current::read}}};

void count(Thread& thread, const LeftCurrent::Switch& made) {
  const FindingKey key{
      .region = made.region, .setter = made.call.stack->caller(), .kind = report::Kind::context};
  FindingCounter& counter = thread.ledger->count(key, [&](report::Finding& finding) {
    const Part& part = *std::ranges::find_if(
        kParts, [&](const Part& each) { return made.from.*each.handle != made.to.*each.handle; });
    finding.hint = part.hint;
    finding.before = {fmt::format("{:#x}", made.from.*part.handle)};
    finding.after = {fmt::format("{:#x}", made.to.*part.handle)};
    finding.set_by = made.call.describe();
    finding.restored = made.restored;
  });
  if (!made.restored) counter.unrestored = true;
}

void confirm(Thread& thread) {
  auto& undecided = data_of<LeftCurrent::Undecided>(thread);
  count(thread, *std::exchange(undecided, {}).last);
}

}  // namespace

void LeftCurrent::ask(Thread& thread, Needs& needs) {
  if (needs_key(thread) != 0)
    needs.add_where([](const Behaviour& each) { return uses_context(each) || is_switch(each.role); });
}

[[gnu::noinline]] void LeftCurrent::on(const BeforeCall& event) {
  Call& call = event.call;
  auto& undecided = data_of<Undecided>(call.thread);
  if (is_switch(call.behaviour.role)) {
    undecided.awaits_host = false;
  } else if (call.party == Party::host && undecided.awaits_host) {
    confirm(call.thread);
  }
}

void LeftCurrent::on(const RunEnded& event) {
  const Run& run = event.run;
  if (!run.switched()) return;
  const Switch made{run.region, run.began_on, run.left_on, KeptCall(*run.last_switch), run.switched_back};
  if (run.opener != Opener::selected_code || (event.next != nullptr && uses_context(event.next->behaviour))) {
    count(event.thread, made);
  } else {
    data_of<Undecided>(event.thread) = {true, made};
  }
}

void LeftCurrent::on(const FrameEnded& event) {
  Thread& thread = event.call.thread;
  const std::optional<Switch>& last = data_of<Undecided>(thread).last;
  if (last && last->from.context == thread.current.context) confirm(thread);
}

}  // namespace glstatewatch
