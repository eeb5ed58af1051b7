#include "analyses/healing/healing.hpp"

#include "analyses/healing/isolation.hpp"
#include "recording/errors.hpp"
#include "recording/recorder.hpp"
#include "recording/window_system/switching.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

// Nothing else can be put back before.
void close_what_is_open(Context& context) {
  if (context.inside_begin()) context.gl().gl.End();
  context.began = false;
  if (std::exchange(context.list, {})) context.gl().gl.EndList();
}

// An SDK's own inner regions must see the state that its outer one has set up.
bool is_part_of_isolated_sdk(const Run& run, const Run* outer) {
  if (outer == nullptr) return false;
  if (!outer->restores || outer->opener == Opener::selected_code) return true;
  const Module* module = module_at(run.opened_from);
  return run.opener != Opener::selected_code && module != nullptr && !module->is_executable &&
         !module->made_context_current && !module->renders_between_regions &&
         module == module_at(outer->opened_from);
}

// A marked run that leaves another context current has forgotten to switch back. One that leaves none may be
// handing it to another thread, and selected code may be shutting down.
bool needs_context_at_once(const Run& run, const Call* next) {
  if (run.opener != Opener::selected_code) return run.left_on.context != 0;
  return next != nullptr && uses_context(next->behaviour);
}

}  // namespace

void Healing::ask(Thread& thread, Needs& needs) {
  if (needs_key(thread) == 0) return;
  needs.add_where(uses_context);
  needs.add({Role::region_begin, Role::ask_for_current});
}

[[gnu::noinline]] void Healing::on(const CallArrives& event) {
  Thread& thread = event.call.thread;
  const auto& put_off = data_of<PutOff>(thread);
  if (!put_off.context || (!put_off.marked && !uses_context(event.call.behaviour))) return;
  const std::shared_ptr<Context> context = put_off.context;
  if (!switch_back(thread, Current(put_off.current), context)) data_of<PutOff>(thread) = {};
}

// Whoever made this switch, the host needs no other.
void Healing::on(const ContextSwitched& event) {
  Thread& thread = event.thread;
  const PutOff put_off = std::exchange(data_of<PutOff>(thread), {});
  if (!put_off.context || put_off.context != thread.context || !thread.context->readable() ||
      thread.context->switches != put_off.switches + 1)
    return;
  collect_errors(thread);
  put_off.repairs.carry_out(thread.context->gl());
  if (put_off.host_state) bring_back(*put_off.host_state);
  discard_own_errors(*thread.context);
}

void Healing::on(const RunBegan& event) {
  const Options& wanted = options();
  Run& run = event.run;
  if (!wanted.restore || run.opener == Opener::loan || !run.terms.may_be_healed) return;
  run.restores = !(wanted.isolate && is_part_of_isolated_sdk(run, event.outer));
  run.isolated = wanted.isolate && run.restores;
  run.log.keep_each_index(run.home->gl());
  if (!run.isolated) return;
  run.checks_each_call = true;
  enter_isolation(run);
  discard_own_errors(*run.home);
}

void Healing::on(const RunEnding& event) {
  Run& run = event.run;
  if (!run.restores) return;
  run.switched_back = run.switched() && needs_context_at_once(run, event.next) &&
                      switch_back(event.thread, run.began_on, run.home);
  if (event.thread.context != run.home || run.home->readable()) return;
  settle_open_flags(run);
  close_what_is_open(*run.home);
}

// Before the findings are made, which say what came back.
void Healing::on(const RunEnded& event) {
  Run& run = event.run;
  if (!run.restores) return;
  if (run.isolated) {
    excuse_error_of_isolation(run);
    compare_with_host(run);
  }
  if (!run.ended_readable) {
    if (!run.switched() || run.switched_back) return;
    auto& put_off = data_of<PutOff>(event.thread) = {
        run.home, run.began_on, run.home->switches, run.opener != Opener::selected_code, {}, {}};
    put_off.repairs.plan(run);
    if (run.isolated) put_off.host_state = host_state_of(run);
    return;
  }
  if (run.isolated) keep_sdk_state(run);
  auto& repairs = data_of<Repairs>(run);
  repairs.plan(run);
  repairs.carry_out(run.home->gl());
  if (run.isolated) bring_back(host_state_of(run));
  run.log.note_what_is_back(run.home->gl());
  discard_own_errors(*run.home);
}

// For the run around this one.
void Healing::on(const RunJudged& event) {
  Run& run = event.run;
  if (!run.restores || !run.ended_readable || event.thread.depth == 1) return;
  for (Record& record : run.log.records()) {
    if (record.read) run.log.mark_unsettled(record);
  }
  run.log.settle_all(run.home->gl());
  discard_own_errors(*run.home);
}

}  // namespace glstatewatch
