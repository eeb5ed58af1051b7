#include "recording/recorder.hpp"

#include <fmt/core.h>

#include "recording/attribute_pushes.hpp"
#include "recording/audit.hpp"
#include "recording/errors.hpp"
#include "recording/shortcuts/own_edits.hpp"
#include "recording/tracker.hpp"
#include "recording/untracked.hpp"
#include "token_names.hpp"

namespace glstatewatch {
namespace {

void note_indexed_setter(Thread& thread, Context& context) {
  if (std::exchange(data_of<Recorder::Indexing>(context).seen, true)) return;
  context.share->indices_may_differ = true;
  for (const auto& run : thread.open_runs()) {
    if (run->home.get() == &context) run->log.keep_each_index(context.gl());
  }
}

struct Doubt {
  std::uint32_t errors = 0;
  unsigned runs_left = 0;
};

struct UnknownTokens {
  FlatIndex seen;
};

// Whether the call picks the state that it sets by a token, which is met for the first time.
bool sets_by_new_token(Call& call) {
  const auto keyed = effects_in(call.behaviour.keyed);
  if (keyed.empty() || keyed.front().action != Action::write) return false;
  FlatIndex& seen = data_of<UnknownTokens>(call.context()).seen;
  const std::uint64_t key =
      (std::uint64_t{call.behaviour_number} << 32U) | call.number(call.behaviour.key_argument);
  if (seen.find(key) != FlatIndex::kAbsent) return false;
  seen.insert(key, 0);
  return true;
}

// A call that the table knows nothing of is followed, to learn whether the driver does.
[[gnu::noinline]] Follow record(Call& call) {
  Thread& thread = call.thread;
  Context& context = call.context();
  if (call.behaviour.sets_one_of_many) note_indexed_setter(thread, context);
  Run* run = thread.run != nullptr ? thread.run : thread.innermost;
  if (run == nullptr || run->home->share != context.share) return Follow::no;
  if (run == thread.run && binds_framebuffer(call.behaviour) && context.readable())
    prime_stencil_references(call, *run);
  table::Units units(context.gl());
  Tracker tracker(call, *run, units);
  if (tracker.track_effects() || run != thread.run || !context.readable() || !sets_by_new_token(call))
    return Follow::no;
  collect_errors(thread);
  return Follow::yes;
}

bool is_one_write(const Shortcut& shortcut) {
  return shortcut.kind == Shortcut::Kind::one_write || shortcut.kind == Shortcut::Kind::colour;
}

// Of a settled call. One that edits the run's own vertex array has nothing to merge.
bool has_merged_parts(Call& call) {
  return call.shortcut->has_several_parts() && !take_settled_shortcut(call, *call.thread.run, *call.shortcut);
}

// Edits of the run's own vertex array need no hook only while a bind of another would be noticed.
void rely_on_own_array(Call& call) {
  Context& context = call.context();
  if (call.shortcut->kind != Shortcut::Kind::in_vertex_array ||
      context.changes.known_value_of(kVertexArrayBinding) != nullptr)
    return;
  const Record* binding = call.thread.run->log.find(kVertexArrayBinding, {});
  context.changes.know_as(kVertexArrayBinding, name_bound_by(*last_bind(context, binding)));
  context.upsets.note_of_state();  // The repetitions of its binds do not notice that yet.
}

bool has_later_key(const Behaviour& behaviour) {
  return behaviour.key_argument != kNoArgument && !is_checked_by_stubs(behaviour, behaviour.key_argument);
}

// A current value that the run has pushed can leak only if the pop is missing, so its writes need not be
// kept.
bool leaves_blame_to_push(Run& run, const Shortcut::Part& part) {
  const Repeats::Brief* push =
      part.between_begin_end ? open_push_of(run, table::kSettings[part.setting]) : nullptr;
  if (push != nullptr) known_record(run, part)->repeats->let_stand_in(*push);
  return push != nullptr;
}

RecentObjects::Notes notes_for_binds(const Record& record) {
  const bool is_sure = record.sure_binds == SureBinds::all;
  if (record.binds != Binds::from_runs)
    return is_sure ? RecentObjects::bound(record.setting) : RecentObjects::Notes{};
  return is_sure ? RecentObjects::from_run_and_bound(record.setting) : RecentObjects::from_run();
}

// A pop joins the writes before it, as it would in a loop.
void write_as_followed(const TouchFollowed& event, Record& record) {
  const Touch& touch = event.touch;
  Run& run = event.run;
  Context& context = *run.home;
  announce(SettingTouched{nullptr, run, touch.setting});
  context.changes.note(touch.setting);
  run.log.prime_as(record, event.before);
  run.log.mark_unsettled(record);
  const Repeats::Source& source = event.line.repetition.source;
  if (record.merges_in == 0 || (touch.action == Action::write && record.merges != Action::write)) {
    run.log.end_repeats(record);
    run.log.start_repeats(record, context.changes.stretch(), source.stack->caller(), touch.action,
                          touch.accumulates);
    // A repeat of anything but a write is known by its call.
    if (touch.action != Action::write)
      run.log.marks(record)[0].pending = run.log.in_full({source, event.line.words});
  }
  for (Mark& mark : run.log.marks(record)) run.note_action(record, mark, record.merges, true);
  record.merged_at = context.epoch;
  record.repeats->add({source, event.line.words});
}

}  // namespace

void Recorder::ask(Thread& thread, Needs& needs) {
  const bool in_run = thread.innermost != nullptr;
  const bool awaits_index = !data_of<Indexing>(*thread.context).seen;
  needs.add_where([&](const Behaviour& each) {
    // Only a glBegin can be to blame, and the stub of glEnd notes that it is over.
    return (in_run && each.keyed.count + each.unkeyed.count != 0 && each.role != Role::end) ||
           (awaits_index && each.sets_one_of_many);
  });
}

bool Recorder::on(const PassingCall& event) {
  const Shortcut& shortcut = *event.call.shortcut;
  if (has_merged_parts(event.call)) return false;
  rely_on_own_array(event.call);
  return shortcut.kind == Shortcut::Kind::in_vertex_array || shortcut.kind == Shortcut::Kind::nothing ||
         (is_one_write(shortcut) && leaves_blame_to_push(*event.call.thread.run, shortcut.first));
}

bool Recorder::on(const RepeatingCall& event) {
  Call& call = event.call;
  Run& run = *call.thread.run;
  const Shortcut& shortcut = *call.shortcut;
  if (shortcut.kind == Shortcut::Kind::in_object) {
    event.repetition.require_first_argument(call.number(0));
    return keep_to_objects_from_runs(call, run, *shortcut.first.effect);
  }
  if (has_later_key(call.behaviour) || shortcut.kind == Shortcut::Kind::on_units) return false;
  if (has_merged_parts(call)) return repeat_merged_parts(call, run, shortcut, event.repetition);
  rely_on_own_array(call);
  if (!is_one_write(shortcut)) return true;
  if (leaves_blame_to_push(run, shortcut.first)) return true;
  Record* const record = known_record(run, shortcut.first);
  if (const RecentObjects::Notes notes = notes_for_binds(*record); notes.mask != 0) {
    const ObjectType type = call.behaviour.object_type;
    event.repetition.require_noted(run.home->objects(type).recent, type, notes);
  }
  return repeat_writes(call, run, {&record, 1}, event.repetition);
}

bool Recorder::on(const ScriptedCall& event) {
  using Kind = Shortcut::Kind;
  Call& call = event.call;
  Line& line = event.line;
  Run& run = *call.thread.run;
  const Shortcut& shortcut = *call.shortcut;
  if (has_later_key(call.behaviour) || binds_framebuffer(call.behaviour)) return false;
  if (shortcut.kind == Kind::in_object) return script_own_edit(call, run, *shortcut.first.effect, line);
  if (shortcut.kind == Kind::in_vertex_array || shortcut.kind == Kind::colour) line.need(Line::Needs::gates);
  if (shortcut.kind == Kind::in_vertex_array || shortcut.kind == Kind::nothing)
    return take_settled_shortcut(call, run, shortcut);
  if (shortcut.kind == Kind::colour &&
      !run.home->changes.is_known_as(table::setting_of(Id::color_material), 0))
    return false;
  const std::span<const Shortcut::Part> parts = shortcut.parts;
  if (!list_touches(call, run, shortcut.kind == Kind::colour ? parts.first(1) : parts, line)) return false;
  return std::ranges::none_of(line.touches(), is_write, &Touch::action) ||
         (call.function.parameter_slice.count <= kFewArguments &&
          line.repetition.keep_arguments_of({&call.function, &call.stack(), shortcut.signature}));
}

void Recorder::on(const TouchFollowed& event) {
  const Touch& touch = event.touch;
  Run& run = event.run;
  if (touch.action == Action::save_whole) run.log.save_rows(touch.setting, touch.rows);
  if (touch.action == Action::save_whole && !touch.stacks_matrix) return;
  Record& record = run.log.record(run.home->gl(), touch.setting, {event.index});
  if (touch.action == Action::save) run.log.marks(record)[0].saved |= touch.rows;
  if (is_write(touch.action)) write_as_followed(event, record);
  if (!touch.stacks_matrix) return;
  is_save(touch.action) ? run.log.note_push(record)
                        : TouchLog::note_pop(record, *event.line.repetition.source.function);
}

[[gnu::noinline]] Follow Recorder::on(const BeforeCall& event) {
  return on(RoutineCall{event.call}) ? Follow::no : record(event.call);
}

void Recorder::on(const AfterCall& event) {
  Call& call = event.call;
  const std::string token = table::token_name(call.number(call.behaviour.key_argument));
  // A proxy target only asks.
  if (!collect_errors(call.thread) && !token.starts_with("GL_PROXY_") && call.thread.run != nullptr)
    note_untracked(*call.thread.run, fmt::format("{} with {}", token, call.function.name()));
}

void Recorder::on(const RunBegan& event) {
  Context& context = *event.run.home;
  // Which of several writes GL has rejected can only be guessed afterwards, so after an error it is seen to.
  constexpr unsigned kRunsInDoubt = 256;
  auto& doubt = data_of<Doubt>(context);
  event.run.errors_before = context.errors_in_runs;
  if (std::exchange(doubt.errors, context.errors_in_runs) != context.errors_in_runs)
    doubt.runs_left = kRunsInDoubt;
  if (doubt.runs_left != 0) {
    --doubt.runs_left;
    event.run.reads_each_write = true;
  }
  if (context.share->indices_may_differ.load(std::memory_order_relaxed))
    event.run.log.keep_each_index(context.gl());
}

void settle_open_flags(Run& run) {
  const Context& context = *run.home;
  table::Units units(context.gl());
  const auto settle = [&](SettingNumber flag) {
    if (Record* record = run.log.find(flag, {})) run.log.settle(context.gl(), units, *record);
  };
  settle(inside_begin_setting());
  if (!context.inside_begin()) settle(table::setting_of(Id::list_index));
}

bool read_final_state(Thread& thread, Run& run) {
  Context& context = *run.home;
  if (thread.context != run.home || !context.readable()) run.log.settle_as_peeked();
  if (thread.context != run.home) {
    if (thread.context && thread.context->share == context.share && thread.context->readable())
      run.log.settle_all(thread.context->gl());
    return false;
  }
  if (!context.readable()) settle_open_flags(run);
  collect_errors(thread);
  if (!context.readable()) return false;
  run.log.settle_all(context.gl(), &context.changes);
  if (context.errors_in_runs != run.errors_before) run.log.spare_rejected_calls();
  if (run.baseline.valid()) {
    audit(run);
    discard_own_errors(context);
  }
  return true;
}

}  // namespace glstatewatch
