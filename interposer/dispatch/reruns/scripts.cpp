#include "dispatch/reruns/scripts.hpp"

#include <algorithm>
#include <memory>

#include "analyses/conflicts/attention.hpp"
#include "analyses/reading/program_inputs.hpp"
#include "dispatch/plan.hpp"
#include "parties/roster.hpp"
#include "recording/audit.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

constexpr std::size_t kMostScripts = 64;

struct ScriptsOfThread {
  Script& place_for(std::uint64_t identity) {
    const auto same = std::ranges::find_if(all, [&](const auto& each) { return each->identity == identity; });
    if (same != all.end()) return **same;
    if (all.size() < kMostScripts) return *all.emplace_back(std::make_unique<Script>());
    return *all[replaced++ % kMostScripts];
  }

  std::vector<Script*> holding;
  std::vector<std::unique_ptr<Script>> all;
  std::vector<Variants*> users;
  std::size_t replaced = 0;
  std::uint64_t era = 0;  // In which the draft was begun.
  const Stack* first_stack = nullptr;
  Opening opening;
  Draft draft;
  Script written;  // Until its identity says where it belongs.
};

// Whether the run has given no step cause to look closer at its region's next.
bool was_calm(const Run& run) {
  return run.ended_readable && !run.checks_each_call && !run.restores && !run.baseline.valid() &&
         run.home->errors_in_runs == run.errors_before;
}

[[gnu::noinline]] void finish_script(ScriptsOfThread& own, Run& run, Run* outer) {
  Draft& draft = own.draft;
  if (draft.is_spoilt || draft.first_arming == nullptr || own.era != run.home->changes.era() ||
      draft.counted.size() > Variant::kMostCounted ||
      (!draft.leaks.empty() && (outer != nullptr || run.terms.interleaves)) || !own.written.write(draft, run))
    return;
  Script& script = own.place_for(own.written.identity);
  std::swap(script, own.written);
  std::erase(own.holding, &script);
  own.holding.push_back(&script);
  script.holds = true;
  script.place = outer == nullptr ? 0 : outer->serial;
  if (outer != nullptr) outer->encloses_scripts = true;
  script.revision = parties::revision;
  script.era = own.era;
  script.first_stack = own.first_stack;
  script.opening = own.opening;

  auto& variants = data_of<Variants>(*run.region);
  if (!std::exchange(variants.is_listed, true)) own.users.push_back(&variants);
  Variant& variant = variants.place_for(script.identity);
  variant.script = &script;
  variant.identity = script.identity;
  variant.next_due = draft.next_due;
  variant.suspect_draws = draft.suspect_draws;
  variant.count_for(draft.counted);
  variants.for_each([&](Variant& each) {
    if (each.has_script()) each.until = next_audit(run.region->runs.get());
  });
}

[[gnu::noinline]] void consider_script(Call& call, Opening& opening) {
  if (!data_of<Variants>(*opening.region).wants_draft()) return;
  auto& own = data_of<ScriptsOfThread>(call.thread);
  own.first_stack = opening.opener == Opener::selected_code ? &call.stack() : nullptr;
  own.opening = opening;
  own.draft.start(Steps::situation(call.thread, call.plan));
  opening.draft = &own.draft;
}

// The uniform's value matters if it is a unit.
bool add_edit(Call& call, Line& line, const Draft& draft, GLuint program) {
  const auto has_drawn = [](const Line& each) { return each.behaviour().renders; };
  // An earlier draw may have found another value than a rerun's will.
  if (program == 0 ||
      (std::ranges::count(draft.programs, program) != 0 && std::ranges::any_of(draft.lines, has_drawn)))
    return false;
  const ProgramInputs& inputs = inputs_of(call.context(), program);
  const auto location = static_cast<GLint>(call.number(0));
  if (std::ranges::count(inputs.samplers, location, &ProgramInputs::Sampler::location) != 0)
    line.repetition.require_second_argument(call.number(1));
  return inputs.known && std::ranges::count(inputs.images, location) == 0;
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
  if (event.call.rerun == nullptr && may_draft_here(event.call.thread) && !attention::is_paid() &&
      event.opening.fiber == nullptr && context.readable() && context.errors.empty() && !options().restore)
    consider_script(event.call, event.opening);
}

void Scripts::branch_off(Thread& thread, const Variant& variant, std::size_t followed) {
  if (!may_draft_here(thread) || !data_of<Variants>(*thread.opening.region).wants_draft()) return;
  const Script& script = *variant.script;
  auto& own = data_of<ScriptsOfThread>(thread);
  Draft& draft = own.draft;
  script.lend_start_to(draft, followed);
  for (Line& line : draft.lines) {
    for (Touch& touch : line.all_touches) touch.index = script.index_of(touch, *thread.context);
  }
  if (followed != 0) {
    const std::span<const Draft::Counted> counted =
        variant.counted().first(draft.lines.back().counted_so_far);
    draft.counted.assign(counted.begin(), counted.end());
    draft.suspect_draws = draft.lines.back().suspect_draws_so_far;
    draft.next_due = variant.next_due;
  }
  // Where its first call is another, so is the stack that begins it.
  own.first_stack = followed == 0 ? nullptr : script.first_stack;
  own.opening = thread.opening;
  thread.opening.draft = &draft;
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
  if (event.call.behaviour.role == Role::assign_unit && !add_edit(event.call, event.line, draft, program))
    return false;
  if (std::ranges::count(draft.programs, program) == 0) draft.programs.push_back(program);
  if (program == 0 && driver.has(Id::program_pipeline_binding) &&
      driver.integer(GL_PROGRAM_PIPELINE_BINDING) != 0)
    draft.ends_with_frame = true;
  return true;
}

void Scripts::on(const RunJudged& event) {
  Run& run = event.run;
  auto* own = event.thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  if (!was_calm(run)) {
    // Another region may write the same script again, but this one may need a closer look.
    if (auto* variants = run.region->attachments.find<Variants>())
      variants->for_each([](Variant& each) { each.identity = each.until = 0; });
    return outdate_all(event.thread);
  }
  if (run.reads_each_write) return outdate_all(event.thread);
  if (own->holding.empty() && run.draft == nullptr) return;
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

// A script may name it. The stubs check the names of textures and buffers, and no draw reads the others.
void Scripts::on(const ObjectDeleted& event) {
  const ObjectType type = event.object.key.type;
  if (type != ObjectType::texture && type != ObjectType::buffer && type != ObjectType::sync &&
      type != ObjectType::query)
    outdate_all(event.call.thread);
}

void Scripts::on(const StacksForgotten& event) {
  outdate_all(event.thread);
  if (auto* own = event.thread.attachments.find<ScriptsOfThread>()) own->draft.is_spoilt = true;
}

// Another thread may take over its regions' counters.
void Scripts::on(const ThreadEnding& event) {
  auto* own = event.thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  for (Variants* variants : std::exchange(own->users, {})) variants->forget();
}

void Scripts::outdate_all(Thread& thread) {
  auto* own = thread.attachments.find<ScriptsOfThread>();
  if (own == nullptr) return;
  for (Script* script : own->holding) script->holds = false;
  own->holding.clear();
}

}  // namespace glstatewatch
