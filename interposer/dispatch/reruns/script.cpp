#include "dispatch/reruns/script.hpp"

#include <algorithm>

#include "analyses/reading/gates.hpp"
#include "recording/changes/unrecorded_changes.hpp"
#include "rows.hpp"

namespace glstatewatch {
namespace {

bool is_selector(SettingNumber setting) { return table::kSettings[setting].phase == table::Phase::selectors; }

// A write on which a later line depends must always set the same. False if the stubs cannot check that.
bool fix_steering_values(std::span<Line> lines) {
  Line::Needs later = Line::Needs::nothing;
  for (Line& line : lines | std::views::reverse) {
    const auto steers = [&](const Touch& touch) {
      return is_write(touch.action) && ((later != Line::Needs::nothing && is_selector(touch.setting)) ||
                                        (later == Line::Needs::gates && is_gate(touch.setting)));
    };
    if (std::ranges::any_of(line.touches(), steers)) {
      const std::span<const Parameter> parameters = line.repetition.source.function->parameters();
      if (parameters.size() != 1 || line.repetition.has_floats || parameters[0].form == Form::pointer)
        return false;
      line.repetition.require_first_argument(static_cast<std::uint32_t>(line.words[0]));
    }
    later = std::max(later, line.needs);
  }
  return true;
}

// False if they are too many.
bool list_reads(Script& script, Run& run) {
  script.reads.clear();
  std::size_t words = 0;
  for (const Line& line : script.lines) {
    for (const Touch& touch : line.touches()) {
      if (!is_write(touch.action) || script.read_of(touch.setting, touch.index) != nullptr) continue;
      const Record& record = *run.log.find(touch.setting, {touch.index});
      if (record.read_at_once == nullptr || !record.read) return false;
      script.reads.insert(touch.setting == kActiveUnit ? script.reads.begin() : script.reads.end(),
                          {record.read_at_once, touch.setting, touch.index, static_cast<std::uint16_t>(words),
                           record.words, record.per_unit});
      words += record.words + (record.words % 2U);  // A reader may store doubles.
    }
  }
  script.selects_units = !script.reads.empty() && script.reads.front().setting == kActiveUnit;
  return words <= Script::kMostWords;
}

// Once a getter has read a current value, Mesa's pop brings that back only if it is read again first.
bool pops_current_values(const Script& script) {
  const auto is_current_value = [](const Script::Read& read) {
    return table::kSettings[read.setting].between_begin_end;
  };
  return std::ranges::any_of(script.reads, is_current_value) &&
         std::ranges::any_of(script.calls(), pops_attributes, &Line::role);
}

// Which module is blamed must not depend on the values.
bool is_written_by_one_module(const Script& script, SettingNumber setting, const Module* module) {
  return std::ranges::all_of(script.lines, [&](const Line& line) {
    return !(line.writes(setting) || pops_attributes(line.role())) ||
           line.repetition.source.stack->caller() == module;
  });
}

// False unless each row that has changed is a leak.
bool list_changes(Script& script, Draft& draft, Run& run) {
  script.changes.clear();
  for (const Script::Read& read : script.reads) {
    const Record& record = *run.log.find(read.setting, {read.unit});
    std::copy_n(run.log.before(record), read.words, &script.first_before.at(read.offset));
    std::copy_n(run.log.latest(record), read.words, &script.first_after.at(read.offset));
    if (run.log.is_as_before(record)) continue;
    Script::Change& change = script.changes.emplace_back();
    change.read = read;
    for (const Draft::Leak& leak : draft.leaks) {
      if (leak.row->setting != read.setting || (leak.index != kEveryIndex && leak.index != read.unit))
        continue;
      change.leaks.push_back(leak);
      change.rows |= bit_of(*leak.row);
    }
    const CallRef& setter = run.log.marks(record)[0].blamed;
    if (change.rows != differing_rows(record.about(), run.log.before(record), run.log.latest(record)) ||
        !setter || !is_written_by_one_module(script, read.setting, setter.caller()))
      return false;
    if (read.per_unit) draft.depends_on.add(kActiveUnit);
  }
  const auto has_changed = [&](const Record& record) { return record.read && !run.log.is_as_before(record); };
  return std::cmp_equal(std::ranges::count_if(run.log.records(), has_changed), script.changes.size());
}

// Which latent finding an unsaved write makes depends on its value, and on its unit. Whether a push succeeds
// depends on the depth.
void list_fixed_words(Script& script, Draft& draft, Run& run) {
  script.fixed_words.clear();
  for (const Script::Read& read : script.reads) {
    const Record& record = *run.log.find(read.setting, {read.unit});
    const Word* before = run.log.before(record);
    const bool may_be_latent = run.log.marks(record)[0].unsaved != 0 &&
                               (!record.about().holds_names || run.log.is_as_before(record));
    if (!may_be_latent && !record.about().paired) continue;
    if (read.per_unit) draft.depends_on.add(kActiveUnit);
    for (const table::Row& row : record.about().rows()) {
      if (!same(row, before, run.log.latest(record))) continue;
      for (std::size_t at = row.offset; at < row.offset + row.words(); ++at)
        script.fixed_words.emplace_back(read.offset + at, before[at]);
    }
  }
}

const SettingSet& gates_and_selectors() {
  static const SettingSet kAll = [] {
    SettingSet all;
    for (SettingNumber setting = 0; setting < table::kAllSettings; ++setting) {
      if (is_gate(setting) || is_selector(setting)) all.add(setting);
    }
    return all;
  }();
  return kAll;
}

// Whether all comes out the same whichever unit is active as the run begins.
bool suits_any_unit(const Script& script, const Draft& draft, const table::Driver& driver) {
  if (script.selects_units) return script.sets_first(kActiveUnit, 0, Line::Needs::selectors);
  const std::uint32_t units = driver.placements[table::setting_of(Id::texture_binding_2d)].end;
  const auto is_on_some_units = [&](const Touch& touch) {
    return touch.per_unit && driver.placements[touch.setting].end != units;
  };
  return !draft.depends_on.has(kActiveUnit) && std::ranges::none_of(script.lines, [&](const Line& line) {
    return std::ranges::any_of(line.touches(), is_on_some_units);
  });
}

// What the run sets before anything depends on it may be anything.
SettingSet deciding_settings(const Script& script, const Draft& draft, const table::Driver& driver) {
  SettingSet settings = gates_and_selectors();
  settings.add(draft.depends_on);
  for (const Script::Read& read : script.reads) {
    const table::Spread spread = table::kSettings[read.setting].spread;
    if ((spread == table::Spread::none || spread == table::Spread::fan_out) &&
        script.sets_first(read.setting, 0,
                          is_selector(read.setting) ? Line::Needs::selectors : Line::Needs::gates))
      settings.remove(read.setting);
  }
  if (suits_any_unit(script, draft, driver)) settings.remove(kActiveUnit);
  return settings;
}

[[gnu::noinline]] bool leaks_alike(const Script::Change& change, const Context& context, const Word* before,
                                   const Word* after, const Word* first_after) {
  const auto is_alike = [&](const Draft::Leak& leak) {
    const table::Row& row = *leak.row;
    // Whether these have changed at all takes the run to tell.
    if (row.low_byte_is_default || may_be_hidden(row, before, after)) return false;
    return same(row, after, first_after) ||
           is_initial(context, leak.subject(), after) == leak.after_is_default;
  };
  return differing_rows(table::kSettings[change.read.setting], before, after) == change.rows &&
         std::ranges::all_of(change.leaks, is_alike);
}

std::uint64_t identity_of(const Script& script, const Draft& draft, const RegionCounter* region) {
  std::uint64_t identity =
      mix(draft.depends_on_sdk ? reinterpret_cast<std::uintptr_t>(region) : 1, draft.situation);
  for (const Line& line : script.lines) {
    const Repetition& call = line.repetition;
    identity = mix(mix(identity, call.return_address), reinterpret_cast<std::uintptr_t>(call.return_slot));
    identity = mix(mix(identity, call.lowest_argument), reinterpret_cast<std::uintptr_t>(call.links));
    identity = mix(mix(mix(identity, call.arguments_above), call.behaviour_and_route), line.counted_so_far);
    identity = mix(identity, call.second_argument);
  }
  for (const Draft::Counted& each : draft.counted) identity = mix(identity, each.findings);
  return script.has_premises ? mix(identity, script.premises.hash()) : identity;
}

}  // namespace

const Script::Read* Script::read_of(SettingNumber setting, std::uint32_t index) const {
  const auto found = std::ranges::find_if(
      reads, [&](const Read& each) { return each.setting == setting && each.unit == index; });
  return found == reads.end() ? nullptr : &*found;
}

bool Script::sets_first(SettingNumber setting, std::uint32_t index, Line::Needs need) const {
  bool is_set = false;
  for (const Line& line : calls()) {
    if (line.needs >= need && !is_set) return false;
    if (pops_attributes(line.role())) is_set = false;
    for (const Touch& touch : line.touches()) {
      if (touch.writes(setting) && touch.index == index) is_set = is_set || !touch.accumulates;
    }
  }
  return true;
}

bool Script::write(Draft& draft, Run& run) {
  if (!fix_steering_values(draft.lines)) return false;
  lines.swap(draft.lines);
  lines.emplace_back();
  if (!list_reads(*this, run) || pops_current_values(*this) || !list_changes(*this, draft, run)) return false;
  list_fixed_words(*this, draft, run);
  rests_on = deciding_settings(*this, draft, run.home->gl());
  doubted = {};
  has_doubts = false;
  has_premises = !draft.ends_with_frame && premises.take(*this, draft, run);
  // Hooking one costs about as much as reading a premise.
  constexpr std::size_t kMostWrites = UnrecordedChanges::kWritesFollowed;
  writes_followed =
      static_cast<std::uint8_t>(has_premises ? std::min(premises.count() + 4, kMostWrites) : kMostWrites);
  situation = draft.situation;
  first_arming = draft.first_arming;
  identity = identity_of(*this, draft, run.region);
  depends_on = draft.depends_on;
  programs = draft.programs;
  depends_on_sdk = draft.depends_on_sdk;
  ends_with_frame = draft.ends_with_frame;
  return true;
}

void Script::lend_start_to(Draft& draft, std::size_t count) const {
  draft.start(situation);
  draft.first_arming = first_arming;
  draft.lines.assign(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(count));
  draft.depends_on = depends_on;
  draft.programs = programs;
  draft.depends_on_sdk = depends_on_sdk;
  draft.ends_with_frame = ends_with_frame;
}

bool Script::begins_with(std::span<const Line> followed) const {
  const auto fits = [](const Line& made, const Line& line) {
    const Repetition& one = made.repetition;
    const Repetition& other = line.repetition;
    return other.fits(one.return_slot, one.return_address, one.behaviour_and_route, made.words[0],
                      made.words[1]) &&
           other.has_its_notes(made.words[1]) && one.links == other.links &&
           one.links_end == other.links_end && std::ranges::equal(made.touches(), line.touches());
  };
  return followed.size() < lines.size() && std::equal(followed.begin(), followed.end(), lines.begin(), fits);
}

bool Script::has_same_leaks(const Context& context, const Word* before, const Word* after) const {
  auto change = changes.begin();
  return std::ranges::all_of(reads, [&](const Read& read) {
    const std::size_t at = read.offset;
    if (change == changes.end() || change->read.offset != at)
      return table::same_words(before + at, after + at, read.words);
    const Change& expected = *change++;
    return (table::same_words(before + at, &first_before[at], read.words) &&
            table::same_words(after + at, &first_after[at], read.words)) ||
           leaks_alike(expected, context, before + at, after + at, &first_after[at]);
  });
}

}  // namespace glstatewatch
