#include "glstate/state_block.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "access.hpp"
#include "rows.hpp"

namespace glstate {
namespace {

using table::Driver;
using table::Placement;
using table::Row;
using table::Setting;
using table::SettingNumber;
using table::Spread;
using table::Word;

using Words = std::array<Word, table::kMostWords>;

constexpr std::uint32_t kEveryIndex = UINT32_MAX;

Spread spread_of(Id id) { return table::kSettings[table::setting_of(id)].spread; }

// Gives each instance of a setting one spelling.
Index normal(Id id, Index index) {
  const Spread spread = spread_of(id);
  if (spread == Spread::none) return index == 0U ? Index() : index;
  return spread == Spread::fan_out ? index : index.value_or(0);
}

std::uint32_t step_index(Id id, Index index) {
  return index ? std::min(*index, kEveryIndex - 1) : spread_of(id) == Spread::fan_out ? kEveryIndex : 0;
}

std::uint16_t bit_of(Id id) {
  return static_cast<std::uint16_t>(
      1U << (static_cast<unsigned>(id) - table::kSettings[table::setting_of(id)].first_row));
}

Result failure(Problem problem, SettingNumber number, unsigned rows, std::uint32_t index) {
  const Setting& setting = table::kSettings[number];
  const bool indexed = index != kEveryIndex && (index != 0 || setting.spread != Spread::none);
  return {problem, static_cast<Id>(setting.first_row + table::lowest_bit(rows)),
          indexed ? Index(index) : Index()};
}

Result check(const Driver& driver, SettingNumber number, unsigned rows, std::uint32_t index) {
  const Placement& placement = driver.placements[number];
  if (const unsigned lacking = rows & ~placement.rows; lacking != 0) {
    if (driver.lacks_core_function()) return driver.missing;
    return failure(Problem::unsupported, number, lacking, index);
  }
  if (index != kEveryIndex && (index >= placement.end || index < placement.first)) {
    return failure(Problem::bad_index, number, rows, index);
  }
  return placement.write == nullptr ? failure(Problem::no_setter, number, rows, index) : Result{};
}

Words merged(const Driver& driver, SettingNumber number, unsigned rows, GLuint index, const Word* given) {
  alignas(8) Words words{};
  driver.placements[number].read(driver, {index}, words.data());
  for (const Row& row : table::kSettings[number].rows()) {
    if ((rows & 1U) != 0) std::copy_n(given + row.offset, row.words(), &words[row.offset]);
    rows >>= 1U;
  }
  return words;
}

// Sets some of a setter's values on every index: in one call, unless the others differ between indices.
Problem write_part_everywhere(const Driver& driver, SettingNumber number, unsigned rows, const Word* given) {
  const Placement& placement = driver.placements[number];
  alignas(8) const Words first = merged(driver, number, rows, 0, given);
  bool alike = true;
  for (GLuint index = 1; alike && index < placement.end; ++index)
    alike = merged(driver, number, rows, index, given) == first;
  if (alike) return table::kSettings[number].write(driver, {}, first.data());
  for (GLuint index = 0; index < placement.end; ++index) {
    alignas(8) const Words words = merged(driver, number, rows, index, given);
    placement.write(driver, {index}, words.data());
  }
  return Problem::none;
}

Problem write_with_care(const Driver& driver, SettingNumber number, unsigned rows, std::uint32_t index,
                        const Word* given, bool checks_names) {
  const Setting& setting = table::kSettings[number];
  const Placement& placement = driver.placements[number];
  if (index == kEveryIndex) return write_part_everywhere(driver, number, rows, given);
  const table::ObjectScope scope(driver, setting.owner, bound_object(driver, setting.owner));
  if (scope.problem() != Problem::none) return scope.problem();
  table::Units units(driver);
  units.select(setting.spread, index);
  checks_names = checks_names && setting.holds_names;
  if (rows == placement.rows && !checks_names) return placement.write(driver, {index}, given);
  alignas(8) const Words words = merged(driver, number, rows, index, given);
  return checks_names ? write_if_different(driver, number, {index}, words.data())
                      : placement.write(driver, {index}, words.data());
}

Problem write(const Driver& driver, SettingNumber number, unsigned rows, std::uint32_t index,
              const Word* given, bool checks_names = false) {
  const Placement& placement = driver.placements[number];
  if (!placement.plain || rows != placement.rows)
    return write_with_care(driver, number, rows, index, given, checks_names);
  return index == kEveryIndex ? table::kSettings[number].write(driver, {}, given)
                              : placement.write(driver, {index}, given);
}

}  // namespace

std::optional<Value> get(const Context& gl, Id id, unsigned index) {
  Selection one = Selection(id).units(index, 1).attributes(index, 1).binding_points(index, 1);
  return capture(gl, one).get(id, index);
}

Result set(const Context& gl, Id id, const Value& value, Index index) {
  alignas(8) Words words{};
  if (!encode(table::row_of(id), value, words.data())) return {Problem::wrong_type, id, index};
  const SettingNumber number = table::setting_of(id);
  const std::uint32_t at = step_index(id, index);
  if (const Result checked = check(*gl.driver(), number, bit_of(id), at); !checked) return checked;
  return {write(*gl.driver(), number, bit_of(id), at, words.data()), id, index};
}

StateBlock StateBlock::undoing(detail::View<const Change> changes) {
  StateBlock block;
  block.checks_names_ = true;
  for (const Change& change : changes) {
    block.add(change.id, change.before, change.index);
    for (const Change& part : change.folded) block.add(part.id, part.before, part.index);
  }
  block.plan();
  return block;
}

auto StateBlock::position(Id id, Index index) const -> std::vector<Entry>::const_iterator {
  const auto key = [](Id one, Index at) { return std::tuple(table::setting_of(one), at, one); };
  return std::partition_point(entries_.begin(), entries_.end(),
                              [&](const Entry& each) { return key(each.id, each.index) < key(id, index); });
}

const Value* StateBlock::find(Id id, Index index) const {
  index = normal(id, index);
  const auto entry = position(id, index);
  return entry != entries_.end() && entry->id == id && entry->index == index ? &entry->value : nullptr;
}

Result StateBlock::set(Id id, const Value& value, Index index) {
  const Result result = add(id, value, index);
  plan();
  return result;
}

Result StateBlock::add(Id id, const Value& value, Index index) {
  const Row& row = table::row_of(id);
  Words words{};
  if (!encode(row, value, words.data())) return {Problem::wrong_type, id, index};
  index = normal(id, index);
  auto place = position(id, index);
  if (find(id, index) != nullptr) place = entries_.erase(place);
  entries_.insert(place, {id, index, decode(row, words.data())});
  return {};
}

bool StateBlock::remove(Id id, Index index) {
  if (find(id, index) == nullptr) return false;
  entries_.erase(position(id, normal(id, index)));
  plan();
  return true;
}

void StateBlock::clear() {
  entries_.clear();
  checks_names_ = false;
  plan();
}

void StateBlock::plan() {
  steps_.clear();
  words_.clear();
  settings_ = {};
  for (const Entry& entry : entries_) {
    const SettingNumber setting = table::setting_of(entry.id);
    const std::uint32_t index = step_index(entry.id, entry.index);
    if (steps_.empty() || steps_.back().setting != setting || steps_.back().index != index) {
      const table::Sender send = table::kSettings[setting].send();
      steps_.push_back({send.function, send.token, setting, 0, index, words_.size()});
      words_.resize(words_.size() +
                    ((table::kSettings[setting].words + 1U) & ~1U));  // Keeps doubles aligned.
    }
    steps_.back().rows |= bit_of(entry.id);
    encode(table::row_of(entry.id), entry.value, &words_[steps_.back().first_word]);
    settings_[setting / 64] |= std::uint64_t{1} << (setting % 64);
  }
  complete_ = !checks_names_ && table::holds_for_all(steps_, [](const Step& step) {
    const Setting& setting = table::kSettings[step.setting];
    return step.rows == setting.all_rows() &&
           step.index == (setting.spread == Spread::fan_out ? kEveryIndex : 0);
  });
}

bool StateBlock::send_all(const Driver& driver) const {
  if (!complete_ || detail::overlap(settings_, driver.indirect)) return false;
  const Word* words = words_.data();
  for (const Step& step : steps_) table::Sender(step.sender, step.token)(driver, words + step.first_word);
  return true;
}

Result StateBlock::apply_with_care(const Driver& driver) const {
  for (const Step& step : steps_) {
    if (const Result checked = check(driver, step.setting, step.rows, step.index); !checked) return checked;
  }
  Result first_failure;
  for (const Step& step : steps_) {
    const Problem problem =
        write(driver, step.setting, step.rows, step.index, &words_[step.first_word], checks_names_);
    if (problem != Problem::none && first_failure)
      first_failure = failure(problem, step.setting, step.rows, step.index);
  }
  return first_failure;
}

}  // namespace glstate
