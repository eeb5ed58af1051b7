#include "recording/tracker.hpp"

#include "recording/changes/current_values.hpp"
#include "recording/errors.hpp"
#include "recording/window_system/context_set_up.hpp"
#include "runs/events.hpp"
#include "trials.hpp"

namespace glstatewatch {

using table::Spread;

bool Tracker::track_effects() {
  bool any = false;
  data_of<EffectFinder>(call_.thread).for_each(call_, driver_, [&](const Effect& effect) {
    any = true;
    track(effect);
  });
  return any;
}

void Tracker::track(const Effect& effect) {
  // In the SDK's own context, only the objects that it shares with the host's matter.
  const bool visiting = run_.home.get() != &context_;
  if (effect.action == Action::save_whole)
    return visiting ? void() : run_.log.save_rows(effect.setting, effect.rows);
  const table::Setting& setting = table::kSettings[effect.setting];
  if (visiting && !is_shared(setting.owner)) return;
  if (context_.inside_begin() && !setting.between_begin_end && !setting.needs_hooks) return;
  table::Place object;
  if (setting.owner != Owner::context) {
    const auto found = readable_ || setting.owner != Owner::texture
                           ? object_of(effect, call_, driver_, units_)
                           : std::nullopt;
    if (!found || (visiting && found->object == 0)) return;
    object = *found;
  }
  const Indices indices = indices_of(effect, call_, driver_, units_);
  if (effect.action == Action::save) {
    save(effect, indices, object);
  } else {
    touch(effect.setting, indices, object, effect.action);
  }
}

bool Tracker::is_readable(SettingNumber setting, table::Place object) {
  struct Getters {
    std::bitset<table::kAllSettings> tried;
    std::bitset<table::kAllSettings> rejected;
  };
  auto& getters = data_of<Getters>(context_);
  if (getters.tried[setting] || !readable_) return !getters.rejected[setting];
  const table::ObjectScope scope(driver_, table::kSettings[setting].owner, object.object, object.target);
  if (scope.problem() != glstate::Problem::none) return true;
  getters.tried.set(setting);
  collect_errors(call_.thread);
  const table::Silence silence(driver_);
  alignas(8) std::array<Word, table::kMostWords> words;
  driver_.placements[setting].read(driver_, scope.place(driver_.placements[setting].first), words.data());
  if (!discard_own_errors(context_)) return true;
  getters.rejected.set(setting);
  note_rejected_getter(setting);
  return false;
}

void Tracker::look_up(Owner owner, GLuint name) {
  if (owner == Owner::context || name == 0) {
    object_ = {};
    whose_ = {};
  } else if (const ObjectType type = type_of(owner); object_.type != type || object_.name != name) {
    const auto [key, origin] = context_.objects(type).find(type, name);
    const bool needs_editor = origin && origin->run == 0;
    object_ = key;
    whose_ = ownership_of(origin, needs_editor ? call_.stack().caller() : nullptr, run_.opened_from);
  }
}

void Tracker::touch(SettingNumber setting, Indices indices, table::Place object, Action action) {
  const table::Setting& about = table::kSettings[setting];
  look_up(about.owner, object.object);
  if (whose_.sdks_own || (about.owner != Owner::context && !is_readable(setting, object))) return;
  announce(SettingTouched{&call_, run_, setting});
  const bool fans_out = about.spread == Spread::fan_out;
  for (object.index = indices.first; object.index < indices.end; ++object.index) {
    Record& record = run_.log.record(driver_, setting, object);
    run_.log.identify(record, object_);
    if (!record.read || whose_.unless_engine == nullptr) record.whose = whose_;
    touch(record, record.count > 1 ? indices : Indices{record.place.index, record.place.index + 1}, action);
    if (fans_out) break;
  }
}

void Tracker::touch(Record& record, Indices indices, Action action) {
  const table::Setting& setting = record.about();
  // While a list compiles, selecting a unit would be recorded in it, and most calls are not made at all.
  const bool can_read = readable_ || setting.needs_hooks ||
                        (!context_.inside_begin() && (setting.owner != Owner::context ||
                                                      record.setting == table::setting_of(Id::list_index)));
  if (context_.list && action == Action::write) action = Action::disturb;
  if (can_read && record.read) run_.log.settle(driver_, units_, record);
  if (!record.read && context_.inside_begin()) {
    if (const Word* value = data_of<CurrentValues>(context_).value_before(run_, record))
      run_.log.prime_as(record, value);
  }
  if (!record.read && (!can_read || !run_.log.prime(driver_, units_, record))) return;

  run_.log.end_repeats(record);
  const bool every_index = indices.end - indices.first == record.count;
  for (std::uint32_t index = indices.first; index < indices.end; ++index) {
    run_.note_touch(record, run_.log.marks(record)[index - record.place.index], call_.record(), action,
                    every_index || index == 0);
  }
  run_.log.mark_unsettled(record);
}

void Tracker::save(const Effect& effect, Indices indices, table::Place object) {
  if (table::kSettings[effect.setting].spread == Spread::fan_out) run_.log.keep_each_index(driver_);
  for (object.index = indices.first; object.index < indices.end; ++object.index) {
    const Record& record = run_.log.record(driver_, effect.setting, object);
    run_.log.marks(record)[object.index - record.place.index].saved |= effect.rows;
  }
}

void Tracker::disturb(SettingNumber setting) {
  const Owner owner = table::kSettings[setting].owner;
  if (driver_.placements[setting].end == 0 || is_shared(owner)) return;
  if (owner != Owner::context && context_.inside_begin()) return;
  touch(setting, all_indices(driver_, setting), {0, bound_object(driver_, owner), 0}, Action::disturb);
}

void Tracker::disturb(Record& record) {
  if (!record.read) return;
  announce(SettingTouched{&call_, run_, record.setting});
  touch(record, {record.place.index, record.place.index + record.count}, Action::disturb);
}

void Tracker::prime(SettingNumber setting) {
  const Indices indices = all_indices(driver_, setting);
  for (std::uint32_t index = indices.first; index < indices.end; ++index) {
    run_.log.prime(driver_, units_, run_.log.record(driver_, setting, {index}));
  }
}

}  // namespace glstatewatch
