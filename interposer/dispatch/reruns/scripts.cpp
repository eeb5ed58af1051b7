#include "dispatch/reruns/scripts.hpp"

#include <algorithm>
#include <memory>

#include "analyses/conflicts/attention.hpp"
#include "dispatch/plan.hpp"
#include "parties/roster.hpp"
#include "recording/audit.hpp"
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

// Whether the run has given no step cause to look closer at the next.
bool was_calm(const Run& run) {
  return run.ended_readable && !run.checks_each_call && !run.reads_each_write && !run.restores &&
         !run.baseline.valid() && run.home->errors_in_runs == run.errors_before;
}

[[gnu::noinline]] void finish_script(ScriptsOfThread& own, Run& run, Run* outer) {
  Draft& draft = own.draft;
  if (draft.is_spoilt || draft.first_arming == nullptr || own.era != run.home->changes.era() ||
      draft.counted.size() > RegionsScript::kMostCounted ||
      (!draft.leaks.empty() && (outer != nullptr || run.terms.interleaves)))
    return;
  const std::uint64_t identity = identify(draft, run.region);
  if (identity == 0) return;
  Script& script = own.place_for(identity);
  std::erase(own.holding, &script);
  script.identity = identity;
  script.holds = script.write(draft, run);
  if (!script.holds) return;
  own.holding.push_back(&script);
  script.place = outer == nullptr ? 0 : outer->serial;
  if (outer != nullptr) outer->encloses_scripts = true;
  script.revision = parties::revision;
  script.era = own.era;
  script.first_stack = own.first_stack;
  script.opening = own.opening;

  auto& region = data_of<RegionsScript>(*run.region);
  if (std::exchange(region.script, &script) == nullptr) own.users.push_back(&region);
  region.identity = identity;
  region.until = next_audit(run.region->runs.get());
  region.next_due = draft.next_due;
  region.suspect_draws = draft.suspect_draws;
  region.misses = 0;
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
  own.first_stack = opening.opener == Opener::selected_code ? &call.stack() : nullptr;
  own.opening = opening;
  own.draft.start(Steps::situation(call.thread, call.plan));
  opening.draft = &own.draft;
}

// A thread has one draft, and a run with another inside it gets no script anyway.
bool may_draft_here(Thread& thread) {
  bool may = true;
  for (const auto& run : thread.open_runs()) {
    if (std::exchange(run->draft, nullptr) != nullptr || run->opener == Opener::selected_code) may = false;
  }
  return may;
}

// `doubt` is for those that it concerns, and whose premises can be read.
template <class Concerns, class Doubt>
void question_scripts(Thread& thread, Concerns concerns, Doubt doubt) {
  auto* own = thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  std::erase_if(own->holding, [&](Script* script) {
    if (!concerns(*script)) return false;
    doubt(*script);
    script->holds = script->has_premises;
    return !script->holds;
  });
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
  if (event.call.rerun == nullptr && may_draft_here(event.call.thread) &&
      !attention::is_paid() && event.opening.fiber == nullptr && context.readable() &&
      context.errors.empty() && context.share.use_count() == 1 && !options().restore)
    consider_script(event.call, event.opening);
}

void Scripts::on(const RunBegan& event) {
  if (event.run.draft != nullptr) data_of<ScriptsOfThread>(event.thread).era = event.run.home->changes.era();
}

// What a program reads is among the premises of the runs that draw with it.
bool Scripts::on(const ScriptedCall& event) {
  if (event.line.needs != Line::Needs::gates) return true;
  const table::Driver& driver = event.call.context().gl();
  Draft& draft = *draft_of(event.call.thread);
  const GLuint program = driver.integer(GL_CURRENT_PROGRAM);
  if (std::ranges::count(draft.programs, program) == 0) draft.programs.push_back(program);
  if (program == 0 && driver.has(Id::program_pipeline_binding) && driver.integer(GL_PROGRAM_PIPELINE_BINDING) != 0)
    draft.ends_with_frame = true;
  return true;
}

void Scripts::on(const RunJudged& event) {
  Run& run = event.run;
  auto* own = event.thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  auto* region = run.region->attachments.find<RegionsScript>();
  if (own->holding.empty() && (region == nullptr || region->until == 0) && run.draft == nullptr) return;
  if (!was_calm(run)) {
    outdate_all(event.thread);
    if (region != nullptr) region->until = 0;
    return;
  }
  const auto runs = event.thread.open_runs();
  Run* const outer = runs.size() == 1 ? nullptr : runs.end()[-2].get();
  if (run.draft != nullptr) finish_script(*own, run, outer);
  for (const Record& record : run.log.records()) {
    if (!record.read || run.log.is_as_before(record)) continue;
    if (outer != nullptr) return outdate_all(event.thread);
    note_write(event.thread, 0, record.setting);
  }
}

void Scripts::note_write(Thread& thread, std::uint64_t place, SettingNumber setting) {
  question_scripts(
      thread, [&](const Script& script) { return script.place == place && script.rests_on.has(setting); },
      [&](Script& script) {
        script.doubted.add(setting);
        script.has_doubts = true;
      });
}

void Scripts::doubt_all(Thread& thread) {
  question_scripts(
      thread, [](const Script& /*script*/) { return true; }, [](Script& script) { script.era = 0; });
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
