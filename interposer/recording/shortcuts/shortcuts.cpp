#include "recording/shortcuts/shortcuts.hpp"

#include <deque>

#include "recording/bindings_in_run.hpp"
#include "recording/shortcuts/unit_binds.hpp"
#include "recording/tracker.hpp"
#include "runs/events.hpp"

namespace glstatewatch {
namespace {

using Part = Shortcut::Part;

constexpr std::size_t kWordsOfMatrix = 16;

bool tests_the_key_alone(const Effect& effect, const Behaviour& behaviour) {
  return effect.tests[1].argument == kNoArgument && !effect.tests[0].bits &&
         (effect.tests[0].argument == kNoArgument || effect.tests[0].argument == behaviour.key_argument);
}

bool reaches_one_record(const Effect& effect, const table::Driver& driver) {
  const table::Setting& setting = table::kSettings[effect.setting];
  if (setting.spread == table::Spread::fan_out) return effect.index == IndexFrom::all;
  return setting.spread == table::Spread::none || effect.index == IndexFrom::active_unit ||
         (effect.index == IndexFrom::first && driver.placements[effect.setting].first == 0);
}

Shortcut::Reach reach_of(const Effect& effect, const table::Driver& driver) {
  if (reaches_one_record(effect, driver)) return Shortcut::Reach::one;
  return effect.index == IndexFrom::argument && effect.count_argument == kNoArgument &&
                 table::kSettings[effect.setting].spread != table::Spread::fan_out
             ? Shortcut::Reach::by_argument
             : Shortcut::Reach::more;
}

bool accumulates(const Effect& effect) {
  const table::Setting& setting = table::kSettings[effect.setting];
  return setting.paired || setting.needs_hooks || effect.action != Action::write ||
         std::ranges::count(effects_on(effect.setting, effect.behaviour), Action::direct, &Effect::action) !=
             0;
}

bool is_on_same_object(const Effect& one, const Effect& other) {
  return table::kSettings[one.setting].owner == table::kSettings[other.setting].owner &&
         one.object == other.object && one.object_argument == other.object_argument &&
         one.unit_argument == other.unit_argument &&
         (one.object != ObjectFrom::fixed_target || one.index_base == other.index_base);
}

Shortcut::Kind kind_of(std::span<const Part> parts, const Behaviour& behaviour, const table::Driver& driver) {
  using Kind = Shortcut::Kind;
  if (parts.empty()) return Kind::nothing;
  if (is_unit_bind(parts)) return Kind::on_units;
  const Effect& first = *parts.front().effect;
  if (table::kSettings[first.setting].owner != Owner::context) {
    const auto same = [&](const Part& each) { return is_on_same_object(first, *each.effect); };
    if (!std::ranges::all_of(parts, same)) return Kind::several;
    const bool in_vertex_array = table::kSettings[first.setting].owner == Owner::vertex_array;
    return in_vertex_array && first.object == ObjectFrom::bound ? Kind::in_vertex_array : Kind::in_object;
  }
  if (!tests_the_key_alone(first, behaviour) || !reaches_one_record(first, driver)) return Kind::several;
  if (parts.size() == 1 && is_save(first.action)) return Kind::one_save;
  if (first.action != Action::write) return Kind::several;
  if (parts.size() == 1) return Kind::one_write;
  const auto is_material = [](const Part& each) {
    return each.action == Action::disturb && table::kSettings[each.setting].title.view() == "the material";
  };
  return first.setting == table::setting_of(Id::current_color) &&
                 std::ranges::all_of(parts.subspan(1), is_material)
             ? Kind::colour
             : Kind::several;
}

// Empty where only the general path can tell.
std::optional<GLuint> object_written(const Effect& effect, Call& call) {
  const Owner owner = table::kSettings[effect.setting].owner;
  if (effect.object == ObjectFrom::object_name) return call.number(effect.object_argument);
  if (effect.unit_argument != kNoArgument) return std::nullopt;
  return bound_in_run(call.context(), owner, target_of(effect, call));
}

// GL rejects no current value, and none can be read between glBegin and glEnd anyway.
bool may_merge(const Call& call, const Run& run, const Part& part) {
  return ((!run.reads_each_write && !run.checks_each_call) ||
          (part.between_begin_end && run.home->inside_begin())) &&
         call.function.parameter_slice.count <= kFewArguments;
}

void start_repeats(Call& call, Run& run, Record& record, const Part& part, const Signature& signature) {
  const Stack& stack = call.stack();
  run.log.start_repeats(record, run.home->changes.stretch(), stack.caller(), part.action, part.accumulates);
  record.merged_at = run.home->epoch;
  record.repeats->add(call.frame, call.function, signature, stack);
}

// After the general path has recorded the call.
[[gnu::noinline]] void allow_repeats(Call& call, Run& run, Record* record, const Part& part,
                                     const Signature& signature) {
  const bool is_plain = part.action == Action::write || part.action == Action::disturb;
  if (!may_merge(call, run, part) || !is_plain || record == nullptr || !record->unsettled) return;
  const auto is_this_call = [&](const Mark& mark) {
    return mark.pending == call.record() && mark.pending_action == part.action && mark.excused == 0;
  };
  if (std::ranges::all_of(run.log.marks(*record), is_this_call))
    start_repeats(call, run, *record, part, signature);
}

[[gnu::noinline]] void note_in_full(Call& call, Run& run, Record& record) {
  run.note_touch(record, run.log.marks(record)[0], call.record(), Action::write, true);
}

[[gnu::noinline]] void track_in_full(Call& call, Run& run, const Effect& effect) {
  table::Units units(run.home->gl());
  Tracker(call, run, units).track(effect);
  // Trying a getter for the first time collects them.
  if (!run.home->errors.empty()) call.note_changed_needs();
}

[[gnu::flatten, gnu::noinline]] void write_one(Call& call, Run& run, const Part& part,
                                               const Signature& signature) {
  Context& context = *run.home;
  const table::Driver& driver = context.gl();
  if (context.inside_begin() && (part.per_unit || !part.between_begin_end))
    return track_in_full(call, run, *part.effect);
  const table::Place place{part.per_unit ? active_unit(context) : 0};
  if (place.index >= driver.placements[part.setting].end) return;
  Record& record = run.log.record(driver, part.setting, place);
  call.stack();
  if (merge(call, run, &record, part, signature)) return;
  if (record.read_at_once != nullptr && record.per_unit == part.per_unit && !context.inside_begin())
    return write_at_once(call, run, record, part, signature);
  track_in_full(call, run, *part.effect);
  allow_repeats(call, run, run.log.find(part.setting, place), part, signature);
}

void save_one(Call& call, Run& run, const Part& part) {
  Context& context = *run.home;
  if (part.action == Action::save_whole) return run.log.save_rows(part.setting, part.effect->rows);
  if (!part.per_unit || context.inside_begin()) return track_in_full(call, run, *part.effect);
  const std::uint32_t unit = active_unit(context);
  if (unit < context.gl().placements[part.setting].end)
    run.log.marks(run.log.record(context.gl(), part.setting, {unit}))[0].saved |= part.effect->rows;
}

bool passes_tests(const Effect& effect, Call& call) {
  Context& context = call.context();
  if (effect.tests[0].argument != kMatrixMode || effect.tests[1].argument != kNoArgument ||
      context.inside_begin())
    return applies(effect, call, context.gl());
  return context.changes.value_of(context.gl(), table::setting_of(Id::matrix_mode)) == effect.tests[0].value;
}

// The one record that the effect reaches, where the arguments say which that is.
std::optional<table::Place> place_of(const Part& part, const Call& call, std::optional<GLuint> object) {
  const Effect& effect = *part.effect;
  const table::Setting& setting = table::kSettings[effect.setting];
  if (setting.owner != Owner::context && (!object || (setting.owner == Owner::texture && *object == 0)))
    return std::nullopt;
  if (setting.spread == table::Spread::none) return table::Place{0, object.value_or(0)};
  if (part.reach != Shortcut::Reach::by_argument) return std::nullopt;
  const std::uint32_t index = call.number(effect.index_argument) - effect.index_base;
  if (!all_indices(call.context().gl(), effect.setting).contains(index)) return std::nullopt;
  return table::Place{index, object.value_or(0)};
}

// After the effect has been recorded.
void note_push_or_pop(Call& call, Run& run, const Part& part) {
  Context& context = *run.home;
  if (!context.readable() || !passes_tests(*part.effect, call) || part.reach != Shortcut::Reach::one) return;
  const table::Place place{part.per_unit ? active_unit(context) : 0};
  if (place.index >= context.gl().placements[part.setting].end) return;
  Record& record = run.log.record(context.gl(), part.setting, place);
  if (!is_save(part.action)) return TouchLog::note_pop(record, call.function);
  if (record.read && record.merges_in == 0) {
    table::Units units(context.gl());
    run.log.settle(context.gl(), units, record);
  }
  run.log.note_push(record);
}

void take_part(Call& call, Run& run, const Part& part, const Signature& signature,
               std::optional<GLuint> object) {
  const Effect& effect = *part.effect;
  if (!passes_tests(effect, call)) return;
  const bool is_single = part.owner == Owner::context && part.reach == Shortcut::Reach::one;
  if (part.action == Action::save_whole || (is_single && part.action == Action::save))
    return save_one(call, run, part);
  if (is_single && part.action == Action::write) return write_one(call, run, part, signature);
  const std::optional<table::Place> place =
      is_write(part.action) ? place_of(part, call, object) : std::nullopt;
  if (!place) return track_in_full(call, run, effect);
  // Two functions may disturb a setting in ways that do not replace each other.
  Record* record = run.log.find(part.setting, *place);
  const bool is_alike =
      record != nullptr && record->merges_in != 0 &&
      (part.action == Action::write || run.log.marks(*record)[0].pending_action == Action::write ||
       run.log.marks(*record)[0].pending->function == &call.function);
  call.stack();
  if (is_alike && merge(call, run, record, part, signature)) return;
  track_in_full(call, run, effect);
  allow_repeats(call, run, run.log.find(part.setting, *place), part, signature);
}

void sort_by_matrix_mode(Shortcut& shortcut) {
  const auto tests_mode_alone = [](const Part& each) {
    return each.effect->tests[0].argument == kMatrixMode && each.effect->tests[1].argument == kNoArgument;
  };
  if (!std::ranges::all_of(shortcut.parts, tests_mode_alone)) return;
  for (const Part& part : shortcut.parts) {
    for (const GLenum mode : {GL_MODELVIEW, GL_PROJECTION}) {
      if (part.effect->tests[0].is_passed_by(mode))
        shortcut.in_matrix_mode.at(mode - GL_MODELVIEW).push_back(part);
    }
  }
}

[[gnu::cold]] Shortcut work_out(const Call& call) {
  const table::Driver& driver = call.context().gl();
  Shortcut shortcut;
  shortcut.signature = Signature::of(call.function, call.behaviour_number);
  bool is_unknown =
      call.behaviour.keyed.count != 0 && effects_in(call.behaviour.keyed).front().action == Action::write;
  data_of<EffectFinder>(call.thread).for_each_possible(call, [&](const Effect& effect) {
    if (driver.placements[effect.setting].end == 0) return;
    const table::Setting& setting = table::kSettings[effect.setting];
    shortcut.parts.push_back({&effect, effect.setting, effect.action, effect.index == IndexFrom::active_unit,
                              setting.between_begin_end, accumulates(effect), setting.owner,
                              reach_of(effect, driver)});
    is_unknown = false;
  });
  const auto is_paired = [](const Part& each) { return table::kSettings[each.setting].paired; };
  if (std::ranges::any_of(shortcut.parts, is_paired)) {
    for (Part& part : shortcut.parts)
      part.stacks_matrix = table::kSettings[part.setting].words == kWordsOfMatrix;
  }
  sort_by_matrix_mode(shortcut);
  if (!shortcut.parts.empty()) shortcut.first = shortcut.parts.front();
  if (!is_unknown && !call.behaviour.sets_one_of_many)
    shortcut.kind = kind_of(shortcut.parts, call.behaviour, driver);
  return shortcut;
}

struct Shortcuts {
  FlatIndex index;
  std::deque<Shortcut> all;
  Shortcut none;
};

[[gnu::noinline]] const Shortcut& shortcut_for(const Call& call) {
  // A key is a token as a rule, but a program may pass anything.
  constexpr std::size_t kMostShortcuts = 8192;
  auto& known = data_of<Shortcuts>(call.context());
  const std::uint8_t key_argument = call.behaviour.key_argument;
  const std::uint64_t key = (std::uint64_t{call.function.name_offset} << 32U) |
                            (key_argument == kNoArgument ? 0 : call.number(key_argument));
  if (const std::uint32_t position = known.index.find(key); position != FlatIndex::kAbsent)
    return known.all[position];
  if (known.all.size() == kMostShortcuts) return known.none;
  known.index.insert(key, static_cast<std::uint32_t>(known.all.size()));
  return known.all.emplace_back(work_out(call));
}

[[gnu::noinline]] bool take_each_part(Call& call, Run& run, const Shortcut& shortcut) {
  Context& context = *run.home;
  const bool is_in_object =
      shortcut.kind == Shortcut::Kind::in_object || shortcut.kind == Shortcut::Kind::in_vertex_array;
  std::optional<GLuint> object;
  if (is_in_object && !context.inside_begin()) {
    if (edits_object_from_run(call, run, *shortcut.first.effect)) return true;
    object = object_written(*shortcut.first.effect, call);
    const ObjectType type = type_of(table::kSettings[shortcut.first.setting].owner);
    if (object && context.objects(type).recent.is_from_run(type, *object)) return true;
  }
  // Where a second argument picks the state, the general path notes one that the table lacks.
  if (is_write(shortcut.first.action) && std::ranges::none_of(shortcut.parts, [&](const Part& each) {
        return passes_tests(*each.effect, call);
      }))
    return false;
  for (const Part& part : shortcut.parts) {
    take_part(call, run, part, shortcut.signature, object);
    if (part.stacks_matrix) note_push_or_pop(call, run, part);
  }
  return true;
}

}  // namespace

void write_at_once(Call& call, Run& run, Record& record, const Part& part, const Signature& signature) {
  Context& context = *run.home;
  if (std::exchange(record.announced_in, context.changes.stretch()) != context.changes.stretch())
    announce(SettingTouched{&call, run, part.setting});
  run.log.catch_up(record, [&](Word* out) { record.read_at_once(context.gl(), record.place, out); });
  run.log.mark_unsettled(record);
  Mark& mark = run.log.marks(record)[0];
  if (!may_merge(call, run, part) || mark.excused != 0) return note_in_full(call, run, record);
  context.changes.note(part.setting);
  run.note_action(record, mark, Action::write, true);
  start_repeats(call, run, record, part, signature);
}

// Many an SDK sets the same program, or enable, for each draw.
[[gnu::noinline]] bool note_change_of_known_value(const Call& call, Run& run, Record& record) {
  Context& context = *run.home;
  if (record.repeats->ends_with(call.function, call.number(0))) {
    run.modes.stay();
    return false;
  }
  StateChanges& changes = context.changes;
  // Edits need to know the vertex array, and so has a first search.
  const bool is_asked_again = record.setting == kVertexArrayBinding &&
                              changes.known_value_of(record.setting) != nullptr &&
                              std::exchange(record.asked_in, changes.stretch()) == changes.stretch();
  if (is_plain_selector(record.setting) || is_asked_again) run.modes.enlist(context, record);
  const bool is_relied_on = changes.is_watched_only_for_zero(record.setting) && call.number(0) != 0 &&
                                    call.behaviour.role != Role::delete_many
                                ? changes.forget(record.setting)
                                : changes.note(record.setting);
  if (is_relied_on && !Modes::steers(context, record)) context.upsets.note_of_state();
  return Modes::steers(context, record);
}

[[gnu::noinline]] void prime_stencil_references(Call& call, Run& run) {
  table::Units units(run.home->gl());
  Tracker tracker(call, run, units);
  tracker.prime(table::setting_of(Id::stencil_ref));
  tracker.prime(table::setting_of(Id::stencil_back_ref));
}

// The colour that has disturbed them is blamed for all that follow it.
[[gnu::noinline]] bool has_unread_materials(Run& run, const Shortcut& shortcut) {
  return std::all_of(shortcut.parts.begin() + 1, shortcut.parts.end(), [&](const Part& each) {
    const Record* record = run.log.find(each.setting, {});
    return record != nullptr && record->merges_in == run.home->changes.stretch();
  });
}

bool take_shortcut(Call& call, Run& run) {
  using Kind = Shortcut::Kind;
  if (call.shortcut == nullptr) call.shortcut = &shortcut_for(call);
  const Shortcut& shortcut = *call.shortcut;
  Context& context = *run.home;
  if (shortcut.kind == Kind::none || context.list || context.lost) return false;
  const bool readable = !context.inside_begin();
  if (binds_framebuffer(call.behaviour) && readable) prime_stencil_references(call, run);
  constexpr SettingNumber kColourMaterial = table::setting_of(Id::color_material);
  if (shortcut.kind == Kind::one_write ||
      (shortcut.kind == Kind::colour &&
       (readable ? context.changes.value_of(context.gl(), kColourMaterial) == 0
                 : context.changes.is_known_as(kColourMaterial, 0)))) {
    write_one(call, run, shortcut.first, shortcut.signature);
    if (readable) note_selection(context, shortcut.first.setting, call.number(0));
    return true;
  }
  if (shortcut.kind == Kind::on_units && readable) {
    record_unit_binds(call, run, shortcut);
    return true;
  }
  if (shortcut.kind == Kind::one_save) {
    save_one(call, run, shortcut.first);
    return true;
  }
  return shortcut.kind == Kind::nothing || take_each_part(call, run, shortcut);
}

}  // namespace glstatewatch
