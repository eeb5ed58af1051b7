#include "recording/shortcuts/unit_binds.hpp"

#include <algorithm>

#include "recording/tracker.hpp"

namespace glstatewatch {
namespace {

// As a write, where the run has set that binding before.
Shortcut::Part write_of(SettingNumber binding) { return {.setting = binding}; }

// Until `bind(unit, name)` returns false.
template <class Bind>
bool for_each_unit(const Call& call, const Shortcut& shortcut, Bind bind) {
  const Effect& effect = *shortcut.first.effect;
  table::Units unused(call.context().gl());
  const Indices units = indices_of(effect, call, call.context().gl(), unused);
  if (effect.count_argument == kNoArgument)
    return units.first == units.end || bind(units.first, call.number(1));
  // GL reads no name of a call that reaches past the last unit.
  if (units.end - units.first != call.number(effect.count_argument)) return true;
  const auto* names = call.pointer<const GLuint>(2);
  for (std::uint32_t unit = units.first; unit < units.end; ++unit) {
    if (!bind(unit, names == nullptr ? 0 : names[unit - units.first])) return false;
  }
  return true;
}

bool stays_empty(TouchLog& log, const Record* record) {
  return record != nullptr && record->read && !record->unsettled && *log.latest(*record) == 0;
}

void record_one(Call& call, Run& run, const Shortcut& shortcut, SettingNumber binding, std::uint32_t unit,
                bool surely_writes) {
  Context& context = *run.home;
  if (unit >= context.gl().placements[binding].end) return;
  Record* record = run.log.find(binding, {unit});
  if (surely_writes && merge(call, run, record, write_of(binding), shortcut.signature)) return;
  table::Units units(context.gl());
  if (record != nullptr && record->read) run.log.settle(context.gl(), units, *record);
  if (surely_writes && record != nullptr && run.log.marks(*record)[0].written) {
    units.put_back();
    return write_at_once(call, run, *record, write_of(binding), shortcut.signature);
  }
  Tracker(call, run, units).touch(binding, {unit, unit + 1}, {}, Action::write_some);
  record = run.log.find(binding, {unit});
  if (record != nullptr && record->read)
    context.share->objects.recent.note_bound(ObjectType::texture, *run.log.latest(*record), binding);
}

}  // namespace

bool is_unit_bind(std::span<const Shortcut::Part> parts) {
  return std::ranges::all_of(parts, [](const Shortcut::Part& each) {
    return each.action == Action::write_some && each.effect->index == IndexFrom::argument &&
           table::kSettings[each.setting].condition == table::Condition::sampled_target;
  });
}

[[gnu::noinline, gnu::flatten]] bool merge_unit_binds(Call& call, Run& run, const Shortcut& shortcut) {
  RecentObjects& recent = run.home->share->objects.recent;
  return for_each_unit(call, shortcut, [&](std::uint32_t unit, GLuint name) {
    const auto merges = [&](SettingNumber binding) {
      Record* record = run.log.find(binding, {unit});
      return (name == 0 && stays_empty(run.log, record)) ||
             merge(call, run, record, write_of(binding), shortcut.signature);
    };
    if (name == 0) return std::ranges::all_of(shortcut.parts, merges, &Shortcut::Part::setting);
    const std::optional<SettingNumber> binding = recent.binding_of(ObjectType::texture, name);
    return binding && merges(*binding);
  });
}

void record_unit_binds(Call& call, Run& run, const Shortcut& shortcut) {
  call.stack();
  for_each_unit(call, shortcut, [&](std::uint32_t unit, GLuint name) {
    const std::optional<SettingNumber> target =
        run.home->share->objects.recent.binding_of(ObjectType::texture, name);
    for (const Shortcut::Part& part : shortcut.parts) {
      if (name == 0 ? stays_empty(run.log, run.log.find(part.setting, {unit}))
                    : target && *target != part.setting)
        continue;
      record_one(call, run, shortcut, part.setting, unit, name == 0 || target);
    }
    return true;
  });
}

}  // namespace glstatewatch
