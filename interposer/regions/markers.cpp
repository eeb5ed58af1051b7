#include "regions/markers.hpp"

#include "regions/run_stack.hpp"

namespace glstatewatch {
namespace {

// Begins that have no open run to end.
struct Unmatched {
  std::size_t too_deep = 0;   // They are inside all open runs.
  std::size_t cut_short = 0;  // They are around them.
};

// Likewise for runs on fibers, whose end may come on any thread.
constinit std::atomic<std::size_t> cut_short_on_fibers = 0;

void begin(Call& call) {
  const char* name = call.pointer<const char>(0);
  if (name == nullptr) name = "(null)";
  RegionCounter*& region = call.thread.ledger->region_at(name);
  if (region == nullptr) region = region_named(call.thread, name);
  if (begin_run(call, region, Opener::marker) == nullptr && call.rerun == nullptr)
    ++data_of<Unmatched>(call.thread).too_deep;
}

void end(Call& call) {
  Thread& thread = call.thread;
  auto& unmatched = data_of<Unmatched>(thread);
  const Run* run = thread.innermost_opened_by(Opener::marker);
  const void* fiber = call.fiber();
  if (unmatched.too_deep != 0) {
    --unmatched.too_deep;
  } else if (fiber != nullptr && cut_short_on_fibers != 0 && (run == nullptr || run->fiber != fiber)) {
    --cut_short_on_fibers;
  } else if (run != nullptr) {
    end_run(thread, *run);
  } else if (unmatched.cut_short != 0) {
    --unmatched.cut_short;
  } else if (fiber != nullptr) {
    journal().gap(
        "an end marker on a fiber has no begin on its thread; a region that changes thread is not judged");
  } else {
    announce(StrayEnd{call});
  }
}

}  // namespace

// A repair may make another context current.
[[gnu::noinline]] bool Markers::on(const RoutineCall& event) {
  Call& call = event.call;
  if (!has_plain_runs(call.thread) || call.thread.stacks.should_free()) return false;
  change_runs_routinely(call, [&] { on(CallArrives{call}); });
  return call.rerun == nullptr;
}

void Markers::on(const CallArrives& event) {
  event.call.behaviour.role == Role::region_begin ? begin(event.call) : end(event.call);
}

void Markers::on(const RunCutShort& event) {
  if (event.run.opener != Opener::marker) return;
  event.run.fiber != nullptr ? ++cut_short_on_fibers : ++data_of<Unmatched>(event.thread).cut_short;
}

}  // namespace glstatewatch
