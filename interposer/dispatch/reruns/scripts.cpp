#include "dispatch/reruns/scripts.hpp"

#include <algorithm>
#include <memory>

#include "analyses/conflicts/attention.hpp"
#include "analyses/reading/gates.hpp"
#include "parties/roster.hpp"
#include "recording/audit.hpp"
#include "recording/changes/unrecorded_changes.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

constexpr std::size_t kMostScripts = 32;

struct ScriptsOfThread {
  Script& place_for(std::uint64_t identity) {
    const auto same = std::ranges::find_if(all, [&](const auto& each) { return each->identity == identity; });
    if (same != all.end()) return **same;
    if (all.size() < kMostScripts) return *all.emplace_back(std::make_unique<Script>());
    return *all[replaced++ % kMostScripts];
  }

  std::vector<Script*> holding;
  std::vector<std::unique_ptr<Script>> all;
  std::vector<RegionsScript*> users;
  std::size_t replaced = 0;
  std::uint64_t era = 0;  // In which the draft was begun.
  const Stack* first_stack = nullptr;
  Opening opening;
  Draft draft;
};

bool is_selector(SettingNumber setting) { return table::kSettings[setting].phase == table::Phase::selectors; }

// Whether the next run finds all as this one did.
bool has_left_no_trace(Run& run) {
  const auto is_back = [&](const Record& record) { return !record.read || run.log.is_as_before(record); };
  return run.ended_readable && !run.checks_each_call && !run.reads_each_write && !run.restores &&
         !run.baseline.valid() && run.home->errors_in_runs == run.errors_before &&
         std::ranges::all_of(run.log.records(), is_back);
}

// A write on which a later line depends must always set the same. False if the stubs cannot check that.
bool fix_steering_values(std::span<Line> lines) {
  Line::Needs later = Line::Needs::nothing;
  for (Line& line : lines | std::views::reverse) {
    const bool steers =
        line.deed == Line::Deed::write && ((later != Line::Needs::nothing && is_selector(line.setting)) ||
                                           (later == Line::Needs::gates && is_gate(line.setting)));
    if (steers) {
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
    const auto is_this = [&](const Script::Read& each) {
      return each.setting == line.setting && each.unit == line.unit;
    };
    if (line.deed != Line::Deed::write || std::ranges::any_of(script.reads, is_this)) continue;
    const Record& record = *run.log.find(line.setting, {line.unit});
    if (record.read_at_once == nullptr) return false;
    script.reads.insert(line.setting == kActiveUnit ? script.reads.begin() : script.reads.end(),
                        {record.read_at_once, line.setting, line.unit, static_cast<std::uint16_t>(words),
                         record.words, record.per_unit});
    words += record.words + (record.words % 2U);  // A reader may store doubles.
  }
  script.selects_units = !script.reads.empty() && script.reads.front().setting == kActiveUnit;
  return words <= Script::kMostWords;
}

// Which latent finding an unsaved write makes depends on its value, and on its unit.
void list_latent_words(Script& script, Run& run) {
  script.latent_words.clear();
  for (const Script::Read& read : script.reads) {
    const Record& record = *run.log.find(read.setting, {read.unit});
    if (run.log.marks(record)[0].unsaved == 0) continue;
    if (read.per_unit) run.draft->depends_on.add(kActiveUnit);
    for (std::size_t at = 0; at < read.words; ++at)
      script.latent_words.emplace_back(read.offset + at, run.log.before(record)[at]);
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
  const auto needs_state = [](const Line& line) { return line.needs != Line::Needs::nothing; };
  const auto selects = [](const Line& line) {
    return line.deed == Line::Deed::write && line.setting == kActiveUnit;
  };
  if (script.selects_units)
    return std::none_of(script.lines.begin(), std::ranges::find_if(script.lines, selects), needs_state);
  const std::uint32_t units = driver.placements[table::setting_of(Id::texture_binding_2d)].end;
  return !draft.depends_on.has(kActiveUnit) && std::ranges::none_of(script.lines, [&](const Line& line) {
    return line.needs == Line::Needs::active_unit && driver.placements[line.setting].end != units;
  });
}

// What the run sets before anything depends on it may be anything.
SettingSet settings_that_outdate(const Script& script, const Draft& draft, const table::Driver& driver) {
  SettingSet settings = gates_and_selectors();
  settings.add(draft.depends_on);
  for (const Line& line : script.lines) {
    if (line.needs == Line::Needs::gates) break;
    const table::Spread spread = table::kSettings[line.setting].spread;
    if (line.deed == Line::Deed::write && !is_selector(line.setting) &&
        (spread == table::Spread::none || spread == table::Spread::fan_out))
      settings.remove(line.setting);
  }
  if (suits_any_unit(script, draft, driver)) settings.remove(kActiveUnit);
  return settings;
}

std::uint64_t identity_of(const Draft& draft, const RegionCounter* region) {
  std::uint64_t identity =
      mix(draft.depends_on_sdk ? reinterpret_cast<std::uintptr_t>(region) : 1, draft.hosts_plan);
  for (const Line& line : draft.lines) {
    const Repetition& call = line.repetition;
    identity = mix(mix(identity, call.return_address), reinterpret_cast<std::uintptr_t>(call.return_slot));
    identity = mix(mix(identity, call.lowest_argument), reinterpret_cast<std::uintptr_t>(call.links));
    identity = mix(mix(mix(identity, call.arguments_above), call.behaviour_and_route), line.counted_so_far);
  }
  for (const Draft::Counted& each : draft.counted) identity = mix(identity, each.findings);
  return identity;
}

[[gnu::noinline]] void finish_script(ScriptsOfThread& own, Run& run, Run* outer) {
  Draft& draft = own.draft;
  const Context& context = *run.home;
  if (draft.is_spoilt || draft.first_arming == nullptr || own.era != context.changes.era() ||
      draft.counted.size() > RegionsScript::kMostCounted || !fix_steering_values(draft.lines))
    return;
  const std::uint64_t identity = identity_of(draft, run.region);
  Script& script = own.place_for(identity);
  std::erase(own.holding, &script);
  script.identity = identity;
  script.lines.swap(draft.lines);
  script.lines.emplace_back();
  script.holds = list_reads(script, run);
  if (!script.holds) return;
  own.holding.push_back(&script);
  list_latent_words(script, run);
  script.outdated_by = settings_that_outdate(script, draft, context.gl());
  script.place = outer == nullptr ? 0 : outer->serial;
  if (outer != nullptr) outer->encloses_scripts = true;
  script.revision = parties::revision;
  script.hosts_plan = draft.hosts_plan;
  script.era = own.era;
  script.first_arming = draft.first_arming;
  script.first_stack = own.first_stack;
  script.opening = own.opening;

  auto& region = data_of<RegionsScript>(*run.region);
  if (std::exchange(region.script, &script) == nullptr) own.users.push_back(&region);
  region.identity = identity;
  region.until = next_audit(run.region->runs.get());
  region.next_due = draft.next_due;
  region.suspect_draws = draft.suspect_draws;
  region.reruns_when_written = static_cast<std::uint32_t>(script.reruns);
  region.counter_count = static_cast<std::uint8_t>(draft.counted.size());
  std::ranges::copy(draft.counted, region.counters.begin());
}

[[gnu::noinline]] void consider_script(Call& call, Opening& opening) {
  auto& region = data_of<RegionsScript>(*opening.region);
  if (region.script != nullptr &&
      static_cast<std::uint32_t>(region.script->reruns) != region.reruns_when_written) {
    region.reruns_when_written = static_cast<std::uint32_t>(region.script->reruns);
    region.pause = 0;
  } else if (region.runs_to_wait != 0) {
    --region.runs_to_wait;
    return;
  } else {
    region.pause = (2 * region.pause) + 1;
  }
  region.runs_to_wait = region.pause;
  auto& own = data_of<ScriptsOfThread>(call.thread);
  own.era = call.context().changes.era();
  own.first_stack = opening.opener == Opener::selected_code ? &call.stack() : nullptr;
  own.opening = opening;
  own.draft.is_spoilt = own.draft.depends_on_sdk = false;
  own.draft.hosts_plan = call.plan;
  own.draft.first_arming = nullptr;
  own.draft.suspect_draws = 0;
  own.draft.next_due = UINT64_MAX;
  own.draft.depends_on = {};
  own.draft.lines.clear();
  own.draft.counted.clear();
  opening.draft = &own.draft;
}

// Only while the writes between runs are followed is it known that each begins with the same state.
bool follows_writes_between_runs(Thread& thread) {
  if (thread.depth == 0) return data_of<UnrecordedChanges::OfContext>(*thread.context).writes_left != 0;
  bool follows = true;
  for (const auto& run : thread.open_runs()) {
    // A thread has one draft, and a run with another inside it gets no script anyway.
    if (std::exchange(run->draft, nullptr) != nullptr || run->opener == Opener::selected_code)
      follows = false;
  }
  return follows;
}

}  // namespace

void Scripts::ask(Thread& thread, Needs& needs) {
  if (draft_of(thread) != nullptr) needs.if_hooked.set();
}

// The call is not routine.
void Scripts::on(const CallArrives& event) {
  data_of<ScriptsOfThread>(event.call.thread).draft.is_spoilt = true;
}

void Scripts::on(const RunWanted& event) {
  Context& context = event.call.context();
  if (event.call.rerun == nullptr && follows_writes_between_runs(event.call.thread) &&
      !attention::is_paid() && event.opening.fiber == nullptr && context.readable() &&
      context.errors.empty() && context.share.use_count() == 1 && !options().restore)
    consider_script(event.call, event.opening);
}

void Scripts::on(const RunJudged& event) {
  Run& run = event.run;
  auto* own = event.thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  auto* region = run.region->attachments.find<RegionsScript>();
  if (own->holding.empty() && (region == nullptr || region->until == 0) && run.draft == nullptr) return;
  if (has_left_no_trace(run)) {
    const auto runs = event.thread.open_runs();
    if (run.draft != nullptr) finish_script(*own, run, runs.size() == 1 ? nullptr : runs.end()[-2].get());
    return;
  }
  outdate_all(event.thread);
  // It may have given a step cause to see the region's next run.
  if (region != nullptr) region->until = 0;
}

void Scripts::note_write(Thread& thread, std::uint64_t place, SettingNumber setting) {
  auto* own = thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  std::erase_if(own->holding, [&](Script* script) {
    script->holds = script->place != place || !script->outdated_by.has(setting);
    return !script->holds;
  });
}

// A script may name it. The stubs check the names of textures and buffers.
void Scripts::on(const ObjectDeleted& event) {
  const ObjectType type = event.object.key.type;
  if (type != ObjectType::texture && type != ObjectType::buffer) outdate_all(event.call.thread);
}

void Scripts::on(const StacksForgotten& event) {
  outdate_all(event.thread);
  if (auto* own = event.thread.attachments.find<ScriptsOfThread>()) own->draft.is_spoilt = true;
}

// Another thread may take over its regions' counters.
void Scripts::on(const ThreadEnding& event) {
  auto* own = event.thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  for (RegionsScript* region : std::exchange(own->users, {})) *region = {};
}

void Scripts::outdate_all(Thread& thread) {
  auto* own = thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  for (Script* script : own->holding) script->holds = false;
  own->holding.clear();
}

}  // namespace glstatewatch
