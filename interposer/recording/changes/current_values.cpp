#include "recording/changes/current_values.hpp"

#include <algorithm>

namespace glstatewatch {
namespace {

// Higher indices share the last bit.
std::uint64_t bit_of_index(std::uint32_t index) { return std::uint64_t{1} << std::min(index, 63U); }

bool was_written(TouchLog& log, const Record& record) {
  const Mark& mark = log.marks(record)[0];
  return mark.written || mark.blamed || mark.excused != 0 || !log.is_as_before(record);
}

}  // namespace

void CurrentValues::list_settings(const table::Driver& driver) {
  for (SettingNumber number = 0; number < table::kAllSettings; ++number) {
    const std::uint32_t end = driver.placements[number].end;
    if (!table::kSettings[number].between_begin_end || end == 0) continue;
    kept_.push_back({number, end, static_cast<std::uint32_t>(words_.size())});
    words_.resize(words_.size() + (std::size_t{end} * table::kSettings[number].words));
  }
}

std::size_t CurrentValues::position_of(SettingNumber setting) const {
  return std::ranges::lower_bound(kept_, setting, {}, &Kept::setting) - kept_.begin();
}

void CurrentValues::read_ahead(Run& run, table::Units& units) {
  auto& own = data_of<OfRun>(run);
  if (std::exchange(own.run, run.serial) == run.serial) return;
  const table::Driver& driver = run.home->gl();
  StateChanges& changes = run.home->changes;
  if (kept_.empty()) list_settings(driver);
  const bool reads_all = run.checks_each_call || run.baseline.valid() || run.restores || run.isolated;
  own.era = reads_all ? 0 : changes.era();
  if (!reads_all) last_run_ = run.serial;
  for (const Kept& each : kept_) {
    const bool is_known = changes.known_value_of(each.setting) != nullptr;
    if (is_known && !reads_all && each.written == 0) continue;
    const table::Setting& setting = table::kSettings[each.setting];
    const table::Placement& placement = driver.placements[each.setting];
    for (std::uint32_t index = placement.first; index < each.end; ++index) {
      if (reads_all || (each.written & bit_of_index(index)) != 0) {
        run.log.prime(driver, units, run.log.record(driver, each.setting, {index}));
      } else if (!is_known) {
        units.select(setting, index);
        placement.read(driver, {index}, &words_[each.offset + (std::size_t{index} * setting.words)]);
      }
    }
  }
}

// What a run inside it has changed, it has a record of.
const Word* CurrentValues::value_before(const Run& run, const Record& record) const {
  if (last_run_ < run.serial || !record.about().between_begin_end) return nullptr;
  const Kept& kept = kept_[position_of(record.setting)];
  if ((kept.written & bit_of_index(record.place.index)) != 0) return nullptr;
  return &words_[kept.offset + (std::size_t{record.place.index} * record.words)];
}

void CurrentValues::note_run(Run& run) {
  StateChanges& changes = run.home->changes;
  if (!were_read_for(run) || !run.ended_readable || data_of<OfRun>(run).era != changes.era()) return;
  for (const Record& record : run.log.records()) {
    if (record.read && record.about().between_begin_end && was_written(run.log, record))
      kept_[position_of(record.setting)].written |= bit_of_index(record.place.index);
  }
  for (const Kept& each : kept_) changes.know_as(each.setting, 0);
}

}  // namespace glstatewatch
