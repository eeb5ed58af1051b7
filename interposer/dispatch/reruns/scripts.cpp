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
  std::size_t replaced = 0;
  std::uint64_t era = 0;  // In which the draft was begun.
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

bool has_saved_what_it_wrote(Run& run) {
  return std::ranges::all_of(run.log.records(), [&](const Record& record) {
    return std::ranges::all_of(run.log.marks(record), [](const Mark& mark) { return mark.unsaved == 0; });
  });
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
  script.shielded = {};
  script.selects_units = false;
  bool is_depended_on = false;
  std::size_t words = 0;
  for (const Line& line : script.lines) {
    is_depended_on = is_depended_on || line.needs == Line::Needs::gates;
    if (line.deed != Line::Deed::write) continue;
    if (!is_depended_on && !is_selector(line.setting)) script.shielded.add(line.setting);
    script.selects_units = script.selects_units || line.setting == table::setting_of(Id::active_texture);
    const auto is_this = [&](const Script::Read& each) {
      return each.setting == line.setting && each.unit == line.unit;
    };
    if (std::ranges::any_of(script.reads, is_this)) continue;
    const Record& record = *run.log.find(line.setting, {line.unit});
    if (record.read_at_once == nullptr) return false;
    script.reads.push_back(
        {record.read_at_once, line.setting, line.unit, static_cast<std::uint16_t>(words), record.words});
    words += record.words + (record.words % 2U);  // A reader may store doubles.
  }
  return words <= Script::kMostWords;
}

std::uint64_t identity_of(const Draft& draft) {
  std::uint64_t identity = mix(1, draft.hosts_plan);
  for (const Line& line : draft.lines) {
    const Repetition& call = line.repetition;
    identity = mix(mix(identity, call.return_address), reinterpret_cast<std::uintptr_t>(call.return_slot));
    identity = mix(mix(identity, call.lowest_argument), reinterpret_cast<std::uintptr_t>(call.links));
    identity = mix(mix(mix(identity, call.arguments_above), call.behaviour_and_route), line.inherited_so_far);
  }
  for (const Draft::Inherited& each : draft.inherited) identity = mix(identity, each.findings);
  return identity;
}

[[gnu::noinline]] void finish_script(ScriptsOfThread& own, Run& run) {
  Draft& draft = own.draft;
  const Context& context = *run.home;
  if (draft.is_spoilt || draft.first_arming == nullptr || own.era != context.changes.era() ||
      draft.inherited.size() > RegionsScript::kMostInherited || !has_saved_what_it_wrote(run) ||
      !fix_steering_values(draft.lines))
    return;
  const std::uint64_t identity = identity_of(draft);
  Script& script = own.place_for(identity);
  std::erase(own.holding, &script);
  script.identity = identity;
  script.lines.swap(draft.lines);
  script.lines.emplace_back();
  script.holds = list_reads(script, run);
  if (!script.holds) return;
  own.holding.push_back(&script);
  script.revision = parties::revision;
  script.hosts_plan = draft.hosts_plan;
  script.era = own.era;
  script.first_arming = draft.first_arming;

  auto& region = data_of<RegionsScript>(*run.region);
  region.script = &script;
  region.identity = identity;
  region.until = next_audit(run.region->runs.get());
  region.next_due = draft.next_due;
  region.suspect_draws = draft.suspect_draws;
  region.reruns_when_written = static_cast<std::uint32_t>(script.reruns);
  region.counter_count = static_cast<std::uint8_t>(draft.inherited.size());
  std::ranges::copy(draft.inherited, region.counters.begin());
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
  own.draft.is_spoilt = false;
  own.draft.hosts_plan = call.plan;
  own.draft.first_arming = nullptr;
  own.draft.suspect_draws = 0;
  own.draft.next_due = UINT64_MAX;
  own.draft.lines.clear();
  own.draft.inherited.clear();
  opening.draft = &own.draft;
}

}  // namespace

void Scripts::ask(Thread& thread, Needs& needs) {
  if (draft_of(thread) != nullptr) needs.if_hooked.set();
}

// The call is not routine.
void Scripts::on(const CallArrives& event) {
  data_of<ScriptsOfThread>(event.call.thread).draft.is_spoilt = true;
}

// Only while the host's writes are followed is it known that a run begins with the same state.
void Scripts::on(const RunWanted& event) {
  Context& context = event.call.context();
  if (event.call.rerun == nullptr && data_of<UnrecordedChanges::OfContext>(context).writes_left != 0 &&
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
  if (has_left_no_trace(run)) return run.draft != nullptr ? finish_script(*own, run) : void();
  outdate_all(event.thread);
  // It may have given a step cause to see the region's next run.
  if (region != nullptr) region->until = 0;
}

void Scripts::on(const HostWrites& event) {
  auto* own = event.thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr || own->holding.empty()) return;
  const Effect& effect = event.effect;
  std::erase_if(own->holding, [&](Script* script) {
    const bool hits_same_index =
        table::kSettings[effect.setting].spread == table::Spread::none ||
        (effect.index == IndexFrom::active_unit && !script->selects_units) ||
        (effect.index == IndexFrom::all && table::kSettings[effect.setting].spread == table::Spread::fan_out);
    script->holds = script->shielded.has(effect.setting) && hits_same_index;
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

void Scripts::outdate_all(Thread& thread) {
  auto* own = thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  for (Script* script : own->holding) script->holds = false;
  own->holding.clear();
}

}  // namespace glstatewatch
