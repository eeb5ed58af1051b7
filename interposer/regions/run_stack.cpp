#include "regions/run_stack.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "analyses/healing.hpp"
#include "analyses/leaks.hpp"
#include "dispatch/lifetime.hpp"
#include "recording/audit.hpp"
#include "recording/errors.hpp"
#include "recording/ownership.hpp"
#include "recording/switching.hpp"
#include "regions/selected_code.hpp"
#include "report/limits.hpp"
#include "spans.hpp"
#include "support/options.hpp"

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

// An SDK's own inner regions must see the state that its outer one has set up.
bool is_part_of_isolated_sdk(const Thread& thread, const Run& run) {
  const Run* outer = thread.run;
  if (outer == nullptr) return false;
  if (!outer->heals || outer->opener == Opener::selected_code) return true;
  const Module* module = module_at(run.opened_from);
  return run.opener != Opener::selected_code && module != nullptr && !module->is_executable &&
         !module->made_context_current && !module->renders_between_regions &&
         module == module_at(outer->opened_from);
}

void start_watching(Call& call, Run& run) {
  Thread& thread = call.thread;
  const RegionCounter& region = *run.region;
  const Options& wanted = options();
  run.home = thread.context;
  run.began_on = thread.current;
  run.judges_context = run.opener != Opener::selected_code || thread.host_made_current;
  run.heals = wanted.restore && !(wanted.isolate && is_part_of_isolated_sdk(thread, run));
  if (wanted.isolate && run.heals) {
    enter_isolation(run,
                    run.opener == Opener::selected_code ? call.stack().selected->module->path : region.name);
    discard_own_errors(*run.home);
  }
  const bool audited = wanted.capture == Capture::full || is_audited(region);
  run.checks_each_call = audited || region.seeks_error_blame;
  if (wanted.capture != Capture::touched && (audited || region.bypasses_hooks)) {
    run.baseline = table::capture(run.home->driver, glstate::Selection::everything());
    discard_own_errors(*run.home);
  }
  if (run.baseline.valid() || wanted.restore ||
      run.home->share->indices_may_differ.load(std::memory_order_relaxed)) {
    run.log.keep_each_index(run.home->gl());
  }
}

// That a glBegin or a list is open can be read when nothing else can.
void settle_open_flags(Run& run) {
  const Context& context = *run.home;
  table::Units units(context.gl());
  const auto settle = [&](SettingNumber flag) {
    if (Record* record = run.log.find(flag, {})) run.log.settle(context.gl(), units, *record);
  };
  settle(inside_begin_setting());
  if (!context.inside_begin()) settle(table::setting_of(Id::list_index));
}

// Returns whether the run's context is current, and could be read.
bool read_final_state(Thread& thread, Run& run) {
  Context& context = *run.home;
  if (thread.context != run.home) {
    if (thread.context && thread.context->share == context.share && thread.context->readable())
      run.log.settle_all(thread.context->gl());
    return false;
  }
  if (!context.readable()) {
    settle_open_flags(run);
    if (run.heals) close_what_is_open(context);
  }
  collect_errors(thread);
  if (!context.readable()) return false;
  run.log.settle_all(context.gl());
  if (run.baseline.valid()) {
    audit(run);
    discard_own_errors(context);
  }
  return true;
}

void finish_watching(Thread& thread, Run& run) {
  const Current left_on = thread.current;
  const bool switched = run.judges_context && run.last_switch &&
                        (left_on.context != run.began_on.context || left_on.draw != run.began_on.draw ||
                         left_on.read != run.began_on.read);
  const bool switched_back = switched && run.heals && switch_back(thread, run);
  const bool readable = read_final_state(thread, run);
  if (run.home->lost) return skip(*run.region, run.home.get());

  run.region->runs.add();
  if (run.isolated_as != nullptr) compare_with_host(run);
  judge(thread, run);
  if (switched) judge_context(thread, run, left_on, switched_back);
  for (Growth* growth : run.growths) {
    if (growth->live > growth->highest) journal().note_growth(*growth);
  }
  if (run.region->runs.get() == 1) journal().first_run_ended();

  if (readable && run.heals) {
    run.isolated_as != nullptr ? leave_isolation(run) : restore_from_log(run);
    run.log.settle_all(run.home->gl());
    discard_own_errors(*run.home);
  }
  for (const auto& outer : thread.open_runs().first(thread.depth - 1) | std::views::reverse) {
    if (outer->home != run.home) continue;
    outer->log.absorb(run.home->gl(), run.log);
    outer->checked_for_inheritance.reset();
    // What the inner region left current, it has answered for.
    if (switched && !switched_back) outer->last_switch = {};
    break;
  }
}

void leave_run(Thread& thread) {
  Run& run = *thread.runs[--thread.depth];
  if (thread.selected_run == &run) thread.selected_run = nullptr;
  run.home.reset();
  run.last_switch = run.last_call = run.error_call = {};
  run.log.clear();
  if (run.baseline.valid()) run.baseline = {};
  run.deletions.clear();
  run.growths.clear();
  run.checks_each_call = run.primed_for_begin = false;
  run.error = GL_NO_ERROR;
  for (auto& masks : run.pushes) masks.clear();
  run.ever_pushed = {};
  run.checked_for_inheritance.reset();
  run.not_inherited.reset();
  run.isolated_as = nullptr;
  find_current_run(thread);
}

Run* innermost_opened_by(const Thread& thread, Opener opener) {
  for (const auto& run : thread.open_runs() | std::views::reverse) {
    if (run->opener == opener) return run.get();
  }
  return nullptr;
}

Opener opener_of_group(const Call& call) {
  return call.behaviour.role == Role::push_group || call.behaviour.role == Role::pop_group
             ? Opener::debug_group
             : Opener::debug_marker;
}

// The two APIs put the label in different places, and differ on which lengths mean "up to its zero".
std::string label_of_group(const Call& call) {
  const bool is_marker = opener_of_group(call) == Opener::debug_marker;
  const auto length = static_cast<GLsizei>(call.number(is_marker ? 0 : 2));
  const char* text = call.pointer<const char>(is_marker ? 1 : 3);
  if (text == nullptr) return {};
  return length < (is_marker ? 1 : 0) ? std::string(text) : std::string(text, strnlen(text, length));
}

}  // namespace

RegionCounter* region_named(Thread& thread, std::string_view name) {
  const bool is_first = !journal().has_regions.load(std::memory_order_relaxed);
  RegionCounter* region = thread.ledger->region(name);
  if (is_first) forget_render_sites();
  if (region == nullptr) {
    journal().truncate("more than " + std::to_string(report::kMaxRegions) +
                       " distinct regions, which is the limit; later ones are not watched");
  }
  return region;
}

void find_current_run(Thread& thread) {
  thread.run = thread.innermost = nullptr;
  for (const auto& run : thread.open_runs()) {
    if (!run->home) continue;
    thread.innermost = run.get();
    if (run->home == thread.context) thread.run = run.get();
  }
}

Run* begin_run(Call& call, RegionCounter* region, Opener opener) {
  Thread& thread = call.thread;
  if (thread.depth == report::kMaxNesting) {
    journal().truncate("regions nest more than " + std::to_string(report::kMaxNesting) +
                       " deep, which is the limit; deeper ones are not watched");
    return nullptr;
  }
  // An error that is pending now is not this region's.
  if (thread.context) collect_errors(thread);
  if (thread.depth == thread.runs.size()) thread.runs.push_back(std::make_unique<Run>());
  Run& run = *thread.runs[thread.depth++];
  run.region = region;
  run.opener = opener;
  run.serial = ++thread.next_serial;
  run.opened_from = reinterpret_cast<const void*>(*call.frame.return_slot());
  thread.counts_callers = false;
  if (region == nullptr) return &run;
  if (thread.context && thread.context->readable()) {
    start_watching(call, run);
    thread.run = thread.innermost = &run;
  } else {
    skip(*region, thread.context.get());
  }
  return &run;
}

void end_run(Thread& thread, const Run& run) {
  for (bool last = false; !last; leave_run(thread)) {
    Run& top = *thread.runs[thread.depth - 1];
    last = &top == &run;
    if (!last && top.opener == Opener::marker) ++thread.ends_to_ignore;
    if (top.home) finish_watching(thread, top);
  }
  keep_report_fresh();
}

void abandon_runs(Thread& thread) {
  while (thread.depth != 0) {
    if (thread.runs[thread.depth - 1]->opener == Opener::marker) ++thread.ends_to_ignore;
    leave_run(thread);
  }
}

void begin_marker(Call& call) {
  const char* name = call.pointer<const char>(0);
  if (begin_run(call, region_named(call.thread, name == nullptr ? "(null)" : name), Opener::marker) ==
      nullptr)
    ++call.thread.ends_to_ignore;
}

void end_marker(Call& call) {
  Thread& thread = call.thread;
  if (thread.ends_to_ignore != 0) {
    --thread.ends_to_ignore;
  } else if (const Run* run = innermost_opened_by(thread, Opener::marker)) {
    end_run(thread, *run);
  } else {
    thread.ledger->count({nullptr, call.stack().caller(), nullptr, report::Kind::unbalanced, false, 0, 0},
                         [&](report::Finding& finding) {
                           finding.region = "(no region)";
                           finding.set_by = call.record()->describe();
                           finding.hint = "this end marker has no begin marker before it on its thread";
                         });
    keep_report_fresh();
  }
}

void push_group(Call& call) {
  const Opener opener = opener_of_group(call);
  const std::uint32_t depth = ++call.thread.context->group_depth[static_cast<std::size_t>(opener)];
  const std::string label = label_of_group(call);
  if (!note_group(label)) return;
  // The push itself belongs to the code around the region.
  call.forward();
  if (Run* run = begin_run(call, region_named(call.thread, label), opener)) {
    run->group_depth = depth;
    run->group_context = call.thread.context.get();
  }
}

void pop_group(Call& call) {
  const Opener opener = opener_of_group(call);
  std::uint32_t& depth = call.thread.context->group_depth[static_cast<std::size_t>(opener)];
  const Run* run = innermost_opened_by(call.thread, opener);
  if (run != nullptr && run->group_context == call.thread.context.get() && run->group_depth == depth)
    end_run(call.thread, *run);
  if (depth != 0) --depth;
}

void report_left_open(Thread& thread) {
  for (const auto& run : thread.open_runs()) {
    if (run->opener == Opener::selected_code || run->region == nullptr) continue;
    thread.ledger->count({run->region, nullptr, nullptr, report::Kind::unbalanced, false, 0, 0},
                         [](report::Finding& finding) {
                           finding.hint = "the region was still open when its thread or process ended";
                         });
  }
  abandon_runs(thread);
}

}  // namespace glstatewatch
