#include "recording/changes/unrecorded_changes.hpp"

#include "calls/reach.hpp"

namespace glstatewatch {
namespace {

using Following = UnrecordedChanges::OfContext;

constexpr unsigned kLongestRest = 255;

// What a program samples is part of which program is current, for whoever watches that.
constexpr SettingNumber kProgram = table::setting_of(Id::current_program);

bool changes_program(Role role) { return role == Role::assign_unit || role == Role::link_program; }

bool may_change_anything(Role role) {
  return pops_attributes(role) || calls_lists(role) || role == Role::delete_many;
}

bool writes_readable_state(const Behaviour& behaviour) {
  const auto writes = [](const Effect& effect) {
    const table::Setting& setting = table::kSettings[effect.setting];
    return is_write(effect.action) && !setting.needs_hooks && !is_shared(setting.owner);
  };
  return std::ranges::any_of(effects_in(behaviour.keyed), writes) ||
         std::ranges::any_of(effects_in(behaviour.unkeyed), writes);
}

const Needs& writing_calls() {
  static const Needs kNeeds = [] {
    Needs needs;
    needs.add_where(
        [](const Behaviour& each) { return writes_readable_state(each) || may_change_anything(each.role); });
    return needs;
  }();
  return kNeeds;
}

void stop_following(Following& own) {
  own.writes_left = 0;
  own.runs_to_rest = own.last_rest = std::min((2 * own.last_rest) + 1, kLongestRest);
}

void note_changes(Call& call, Following& own) {
  StateChanges& changes = call.context().changes;
  if (changes_program(call.behaviour.role) && own.assigned.add(call)) {
    // After a link, a glUseProgram that was rejected may be accepted.
    call.behaviour.role == Role::link_program ? void(changes.note(kProgram)) : changes.note_edit(kProgram);
    announce(ProgramEdited{call.thread});
  }
  if (call.thread.run != nullptr || own.writes_left == 0) return;
  if (may_change_anything(call.behaviour.role) || own.writes_left == 1) {
    call.note_changed_needs();
    return stop_following(own);
  }
  --own.writes_left;
  call.noted_in = changes.stretch();
  data_of<EffectFinder>(call.thread).for_each_possible(call, [&](const Effect& effect) {
    if (!is_write(effect.action)) return;
    changes.note(effect.setting);
    announce(HostWrites{call.thread, effect.setting});
  });
}

// Another context may have compiled them.
[[gnu::cold, gnu::noinline]] void note_lists(ShareGroup& share, Following& own) {
  const std::scoped_lock lock(share.lists_mutex);
  own.compiled_calls = share.compiled_calls;
  for (SettingNumber number = 0; number < table::kAllSettings; ++number) {
    if (share.set_by_lists[number]) own.untouched.remove(number);
  }
}

}  // namespace

void UnrecordedChanges::ask(Thread& thread, Needs& needs) {
  const auto& own = data_of<Following>(*thread.context);
  needs.add(own.untouched.needs());
  if (thread.run == nullptr && own.writes_left == 0) return;
  needs.add_where([](const Behaviour& each) { return changes_program(each.role); });
  if (thread.run == nullptr) needs.add(writing_calls());
}

bool UnrecordedChanges::on(const RoutineCall& event) {
  on(BeforeCall{event.call});
  return true;
}

// What the program samples is among a script's premises, so a rerun sets what is set already.
bool UnrecordedChanges::on(const ScriptedCall& event) {
  if (!AssignedUnits::sets_one_unit(event.call)) return false;
  event.line.need(Line::Needs::gates);
  event.line.repetition.require_first_argument(event.call.number(0));
  return true;
}

void UnrecordedChanges::on(const LineFollowed& event) {
  if (!changes_program(event.line.role())) return;
  event.run.home->changes.note_edit(kProgram);
  announce(ProgramEdited{event.thread});
}

[[gnu::noinline]] void UnrecordedChanges::on(const BeforeCall& event) {
  Call& call = event.call;
  auto& own = data_of<Following>(call.context());
  if (own.untouched.are_set_by(call.behaviour_number, call.number(0))) [[unlikely]] {
    own.untouched.remove_set_by(call.behaviour_number, call.number(0));
    call.context().changes.note_all();
    call.note_changed_needs();
  }
  note_changes(call, own);
}

void UnrecordedChanges::on(const RunBegan& event) {
  Context& context = *event.run.home;
  auto& own = data_of<Following>(context);
  if (own.compiled_calls != context.share->compiled_calls.load(std::memory_order_relaxed)) {
    note_lists(*context.share, own);
    context.changes.note_all();
  }
  if (event.run.isolated) context.changes.note_all();
  if (context.shares()) context.changes.note(kProgram);
  if (event.outer != nullptr) return;
  if (std::exchange(own.writes_left, 0) != 0) {
    own.last_rest = 0;
  } else {
    context.changes.note_all();
  }
}

void UnrecordedChanges::on(const RunJudged& event) {
  Run& run = event.run;
  if (event.thread.context != run.home) return;
  // Repairs, and the calls that an audit finds, pass no hook.
  if (run.isolated || run.baseline.valid()) run.home->changes.note_all();
  if (run.restores) {
    for (const Record& record : run.log.records()) run.home->changes.note(record.setting);
  }
  if (event.thread.depth == 1) data_of<Following>(*run.home).follow_unless_resting(kWritesFollowed);
}

void UnrecordedChanges::on(const RunCutShort& event) {
  if (event.thread.context) event.thread.context->changes.note_all();
}

void UnrecordedChanges::on(const ContextSwitched& event) {
  if (event.thread.context) event.thread.context->changes.note_all();
}

}  // namespace glstatewatch
