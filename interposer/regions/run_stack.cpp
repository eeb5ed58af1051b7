#include "regions/run_stack.hpp"

#include <fmt/core.h>

#include <ranges>

#include "findings/upkeep.hpp"
#include "recording/errors.hpp"
#include "recording/recorder.hpp"
#include "report/limits.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

void note_skip(const RegionCounter& region, const Context* context) {
  if (region.skipped.get() != 0) return;
  const char* cause = context == nullptr        ? "no GL context was current"
                      : context->lost           ? "the context was lost"
                      : !context->supported()   ? "the context is older than GL 2.0 or ES 2.0"
                      : context->inside_begin() ? "it began between glBegin and glEnd"
                                                : "it began while a display list was being compiled";
  journal().note("skipped a run of region \"" + region.name + "\": " + cause);
  if (context != nullptr && !context->supported())
    journal().gap("region " + report::in_quotes(region.name) + " ran in a context that could not be read");
}

[[gnu::cold, gnu::noinline]] void note_deep_nesting() {
  journal().truncate(
      fmt::format("regions nest more than {} deep, which is the limit; deeper ones are not watched",
                  report::kMaxNesting));
}

void skip(Run& run, const Context* context) {
  note_skip(*run.region, context);
  run.region->skipped.add();
}

void start_watching(Thread& thread, Run& run) {
  Run* const outer = thread.run;
  run.home = thread.context;
  run.log.prepare_for(run.home->id);
  thread.find_current_run();
  announce(RunBegan{thread, run, outer});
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

void finish_watching(Thread& thread, Run& run, const Call* next) {
  announce(RunEnding{thread, run, next});
  run.ended_readable = read_final_state(thread, run);
  run.region->closed.add();
  if (run.log.was_blocked())
    journal().gap("region " + report::in_quotes(run.region->name) +
                  " edited a framebuffer that could not be read without ending a pass");
  if (run.opener == Opener::loan) return announce(LoanEnded{thread, run});
  if (run.home->lost) return skip(run, run.home.get());

  run.region->runs.add();
  announce(RunEnded{thread, run, next});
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

Run* begin_run(Call& call, RegionCounter* region, Opener opener, const std::string* sdk, const void* guest,
               Terms terms) {
  Thread& thread = call.thread;
  if (thread.depth == report::kMaxNesting) {
    note_deep_nesting();
    return nullptr;
  }
  // An error that is pending now is not this region's.
  const bool is_calm = thread.context && !collect_errors(thread);
  Opening& opening = thread.opening;
  opening.set(region, opener, sdk, guest, terms, call.return_address(), call.fiber());
  if (is_calm && call.plan != 0 && region != nullptr) announce(RunWanted{call, opening});
  return call.rerun != nullptr ? nullptr : &open_run(thread, opening);
}

[[gnu::noinline]] Run& open_run(Thread& thread, const Opening& opening) {
  if (thread.depth == thread.runs.size()) thread.runs.push_back(std::make_unique<Run>(thread.calls));
  Run& run = *thread.runs[thread.depth++];
  run.region = opening.region;
  run.opener = opening.opener;
  run.terms = opening.terms;
  run.guest = opening.guest;
  run.draft = opening.draft;
  run.has_worked = false;
  run.serial = ++thread.next_serial;
  run.opened_from = opening.opened_from;
  run.fiber = opening.fiber;
  run.began_on = thread.current;
  run.judges_context =
      run.opener != Opener::loan && (run.opener != Opener::selected_code || thread.host_made_current);
  run.sdk = opening.sdk != nullptr || run.region == nullptr ? opening.sdk : &run.region->name;
  if (run.region != nullptr && thread.context && thread.context->readable()) {
    if (!opening.is_late) run.region->begun.add();
    start_watching(thread, run);
    return run;
  }
  thread.find_current_run();
  // Without a context it may yet be watched, so it is counted at its end.
  if (run.region != nullptr && thread.context) skip(run, thread.context.get());
  return run;
}

void begin_run_in_own_context(Call& call, RegionCounter* region) {
  Run* run = region == nullptr ? nullptr : begin_run(call, nullptr, Opener::selected_code);
  if (run == nullptr) return;
  run->region = region;
  run->in_own_context = true;
  region->runs.add();
  if (region->runs.get() == 1) journal().first_run_ended();
}

void start_watching_late(Thread& thread, Run& run) {
  collect_errors(thread, Party::host);
  run.judges_context = false;
  run.region->begun.add();
  start_watching(thread, run);
}

void end_run(Thread& thread, const Run& run, const Call* next) {
  for (bool last = false; !last || (thread.top != nullptr && thread.top->overdue); leave_run(thread)) {
    Run& top = *thread.top;
    if (!last && &top != &run) announce(RunCutShort{thread, top});
    last = last || &top == &run;
    if (top.home) {
      finish_watching(thread, top, next);
    } else if (top.region != nullptr && top.began_on.context == 0) {
      skip(top, nullptr);
    }
  }
  keep_report_fresh();
}

void give_up_yielded_run(Thread& thread) {
  Run& run = *thread.top;
  if (run.region != nullptr)
    journal().gap("a fiber yielded inside region " + report::in_quotes(run.region->name) +
                  ", so that run was not judged");
  announce(RunCutShort{thread, run});
  if (run.home) run.region->closed.add();
  leave_run(thread);
}

void abandon_runs(Thread& thread) {
  while (thread.depth != 0) {
    announce(RunCutShort{thread, *thread.top});
    leave_run(thread);
  }
}

}  // namespace glstatewatch
