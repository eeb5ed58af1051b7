#include "recording/unbinding.hpp"

#include <algorithm>

#include "recording/bindings_in_run.hpp"
#include "recording/changes/unrecorded_changes.hpp"
#include "recording/shortcuts/shortcuts.hpp"
#include "recording/tracker.hpp"

namespace glstatewatch {
namespace {

bool may_hold(const table::Setting& setting, ObjectType type) {
  const bool attachable = type == ObjectType::texture || type == ObjectType::renderbuffer;
  return setting.holds_names && std::ranges::any_of(setting.rows(), [&](const table::Row& row) {
           return row.refers_to == type || (attachable && row.refers_to == ObjectType::attachment);
         });
}

bool is_among(std::span<const GLuint> sorted, GLuint name) {
  return sorted.size() == 1 ? sorted[0] == name : std::ranges::binary_search(sorted, name);
}

template <class Visit>
void for_each_name(const table::Setting& setting, const Word* words, Visit visit) {
  for (const table::Row& row : setting.rows()) {
    if (row.type == glstate::Type::object_name && words[row.offset] != 0) visit(words[row.offset]);
  }
}

// The bindings of one owner that have ever been set, and what they held when a run first had to know. Those
// that it has changed since are in its log.
struct Holders {
  struct Held {
    GLuint name;
    SettingNumber setting;
    std::uint32_t index;
  };

  Owner owner = Owner::context;
  std::vector<SettingNumber> settings;
  std::uint64_t read_in = 0;  // A stretch.
  GLuint object = 0;
  std::vector<Held> held;
};

struct HoldersOfType {
  std::uint32_t version = 0;
  SettingSet all;
  std::vector<Holders> by_owner;
  // Mesa clears a generic binding, whatever it holds, when it unbinds a buffer from an indexed one.
  std::vector<SettingNumber> cleared_on_the_side;
};

struct AllHolders {
  std::array<HoldersOfType, kObjectTypes> of_type;
};

[[gnu::cold, gnu::noinline]] void list_holders(const table::Driver& driver,
                                               const UntouchedDefaults& untouched, ObjectType type,
                                               HoldersOfType& holders) {
  holders = {};
  holders.version = untouched.version();
  for (SettingNumber number = 0; number < table::kAllSettings; ++number) {
    const table::Setting& setting = table::kSettings[number];
    if (driver.placements[number].end == 0 || !may_hold(setting, type)) continue;
    holders.all.add(number);
    if (untouched.has(number)) continue;
    auto found = std::ranges::find(holders.by_owner, setting.owner, &Holders::owner);
    Holders& of_owner = found != holders.by_owner.end() ? *found : holders.by_owner.emplace_back();
    of_owner.owner = setting.owner;
    of_owner.settings.push_back(number);
    const SettingNumber generic =
        std::ranges::find(table::kRows, setting.rows().front().token_value, &table::Row::token_value)
            ->setting;
    if (type == ObjectType::buffer && generic != number) holders.cleared_on_the_side.push_back(generic);
  }
}

[[gnu::noinline]] void read_holders(const table::Driver& driver, Holders& holders) {
  table::Units units(driver);
  holders.held.clear();
  if (table::ObjectScope(driver, holders.owner, holders.object).problem() != glstate::Problem::none) return;
  for (const SettingNumber number : holders.settings) {
    const table::Setting& setting = table::kSettings[number];
    const table::Placement& placement = driver.placements[number];
    for (std::uint32_t index = placement.first; index < placement.end; ++index) {
      alignas(8) std::array<Word, table::kMostWords> words;
      units.select(setting.spread, index);
      placement.read(driver, {index}, words.data());
      for_each_name(setting, words.data(),
                    [&](GLuint name) { holders.held.push_back({name, number, index}); });
    }
  }
}

// The binding is read at the end anyway, so the deletion need only be among the calls that may be blamed.
bool joins_binds(Call& call, Run& run, Record& record, std::span<const GLuint> names) {
  Context& context = *run.home;
  const Repeats::Brief* bind = last_bind(context, &record);
  if (bind == nullptr || record.read_at_once == nullptr || !context.readable()) return false;
  if (context.changes.note(record.setting)) context.upsets.note_of_state();
  if (!is_among(names, name_bound_by(*bind))) return true;
  call.stack();
  return merge(call, run, &record, {.setting = record.setting}, {.behaviour = call.behaviour_number});
}

[[gnu::noinline]] void disturb_binding(Call& call, Run& run, SettingNumber setting) {
  table::Units units(call.context().gl());
  Tracker(call, run, units).disturb(setting);
}

// These two return whether the deletion upsets nothing.

[[gnu::noinline]] bool touch_if_held(Call& call, Run& run, Record& record, std::span<const GLuint> names) {
  const table::Driver& driver = call.context().gl();
  table::Units units(driver);
  const bool was_settled = !record.unsettled;
  bool holds = !call.context().readable();
  if (!holds) {
    run.log.settle(driver, units, record);
    for_each_name(record.about(), run.log.latest(record),
                  [&](GLuint name) { holds = holds || is_among(names, name); });
  }
  if (holds) Tracker(call, run, units).disturb(record);
  return was_settled && !holds;
}

[[gnu::noinline]] bool touch_earlier_holders(Call& call, Run& run, HoldersOfType& holders,
                                             std::span<const GLuint> names) {
  Context& context = call.context();
  const table::Driver& driver = context.gl();
  // From now on a bind of another must note that it is outdated.
  const bool knew_array =
      context.changes.known_value_of(table::setting_of(Id::vertex_array_binding)) != nullptr;
  bool is_calm = true;
  for (Holders& each : holders.by_owner) {
    is_calm = is_calm && (knew_array || each.owner != Owner::vertex_array);
    const GLuint object = each.owner == Owner::context        ? 0
                          : each.owner == Owner::vertex_array ? bound_in_run(context, each.owner).value_or(0)
                                                              : bound_object(driver, each.owner);
    if (object != 0 && context.containers.recent.is_from_run(type_of(each.owner), object)) continue;
    const bool is_news = std::exchange(each.read_in, context.changes.stretch()) != context.changes.stretch();
    if (std::exchange(each.object, object) != object || is_news) read_holders(driver, each);
    for (const Holders::Held& held : each.held) {
      if (!is_among(names, held.name)) continue;
      is_calm = false;
      const Record* record = run.log.find(held.setting, {held.index, object, 0});
      if (record != nullptr && record->read) continue;
      table::Units units(driver);
      Tracker(call, run, units)
          .touch(held.setting, {held.index, held.index + 1}, {0, object, 0}, Action::disturb);
    }
  }
  return is_calm;
}

}  // namespace

bool touch_bindings(Call& call, ObjectType type, std::span<const GLuint> names, bool all_from_this_run) {
  Context& context = call.context();
  Run& run = *call.thread.run;
  const UntouchedDefaults& untouched = untouched_defaults(context);
  HoldersOfType& holders = data_of<AllHolders>(context).of_type.at(static_cast<std::size_t>(type));
  if (holders.version != untouched.version()) list_holders(context.gl(), untouched, type, holders);
  bool is_calm = holders.cleared_on_the_side.empty();
  for (const std::uint32_t position : run.log.holders_of_names()) {
    Record& record = run.log.records()[position];
    if (holders.all.has(record.setting) && record.read && !record.gone &&
        !joins_binds(call, run, record, names))
      is_calm &= touch_if_held(call, run, record, names);
  }
  if (!context.readable()) return false;
  for (const SettingNumber generic : holders.cleared_on_the_side) disturb_binding(call, run, generic);
  if (!all_from_this_run) is_calm &= touch_earlier_holders(call, run, holders, names);
  return is_calm;
}

}  // namespace glstatewatch
