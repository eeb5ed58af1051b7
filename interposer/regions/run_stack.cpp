#include "regions/run_stack.hpp"

#include <fmt/core.h>

#include <ranges>

#include "findings/upkeep.hpp"
#include "recording/errors.hpp"
#include "recording/recorder.hpp"
#include "report/limits.hpp"

namespace glstatewatch {
namespace {

void skip(RegionCounter& region, const Context* context) {
  region.skipped.add();
  if (region.skipped.get() != 1) return;
  const char* cause = context == nullptr        ? "no GL context was current"
                      : context->lost           ? "the context was lost"
                      : !context->supported()   ? "the context is older than GL 2.0 or ES 2.0"
                      : context->inside_begin() ? "it began between glBegin and glEnd"
                                                : "it began while a display list was being compiled";
  journal().note("skipped a run of region \"" + region.name + "\": " + cause);
}

void start_watching(Thread& thread, Run& run) {
  run.home = thread.context;
  run.began_on = thread.current;
  run.judges_context = run.opener != Opener::selected_code || thread.host_made_current;
  thread.innermost = &run;
  announce(RunBegan{thread, run, std::exchange(thread.run, &run)});
}

void pass_to_outer_run(Thread& thread, Run& run) {
  for (const auto& outer : thread.open_runs().first(thread.depth - 1) | std::views::reverse) {
    if (outer->home != run.home) continue;
    outer->log.absorb(run.home->gl(), run.log);
    // What the inner region left current, it has answered for.
    if (run.switched() && !run.switched_back) outer->last_switch = {};
    return;
  }
}

void finish_watching(Thread& thread, Run& run) {
  run.left_on = thread.current;
  announce(RunEnding{thread, run});
  run.ended_readable = read_final_state(thread, run);
  if (run.home->lost) return skip(*run.region, run.home.get());

  run.region->runs.add();
  announce(RunEnded{thread, run});
  if (run.region->runs.get() == 1) journal().first_run_ended();
  announce(RunJudged{thread, run});
  pass_to_outer_run(thread, run);
}

void leave_run(Thread& thread) {
  thread.runs[--thread.depth]->clear();
  thread.find_current_run();
}

}  // namespace

RegionCounter* region_named(Thread& thread, std::string_view name) {
  const bool is_first = !journal().has_regions.load(std::memory_order_relaxed);
  RegionCounter* region = thread.ledger->region(name);
  if (is_first) announce(FirstRegion{});
  if (region == nullptr) {
    journal().truncate(
        fmt::format("more than {} distinct regions, which is the limit; later ones are not watched",
                    report::kMaxRegions));
  }
  return region;
}

Run* begin_run(Call& call, RegionCounter* region, Opener opener, const std::string* sdk) {
  Thread& thread = call.thread;
  if (thread.depth == report::kMaxNesting) {
    journal().truncate(
        fmt::format("regions nest more than {} deep, which is the limit; deeper ones are not watched",
                    report::kMaxNesting));
    return nullptr;
  }
  // An error that is pending now is not this region's.
  if (thread.context) collect_errors(thread);
  if (thread.depth == thread.runs.size()) thread.runs.push_back(std::make_unique<Run>());
  Run& run = *thread.runs[thread.depth++];
  run.region = region;
  run.opener = opener;
  run.serial = ++thread.next_serial;
  run.opened_from = reinterpret_cast<const void*>(call.return_address());
  if (region == nullptr) return &run;
  if (thread.context && thread.context->readable()) {
    run.sdk = sdk != nullptr ? sdk : &region->name;
    start_watching(thread, run);
  } else {
    skip(*region, thread.context.get());
  }
  return &run;
}

void end_run(Thread& thread, const Run& run) {
  for (bool last = false; !last; leave_run(thread)) {
    Run& top = *thread.runs[thread.depth - 1];
    last = &top == &run;
    if (!last) announce(RunCutShort{thread, top});
    if (top.home) finish_watching(thread, top);
  }
  keep_report_fresh();
}

void abandon_runs(Thread& thread) {
  while (thread.depth != 0) {
    announce(RunCutShort{thread, *thread.open_runs().back()});
    leave_run(thread);
  }
}

}  // namespace glstatewatch
