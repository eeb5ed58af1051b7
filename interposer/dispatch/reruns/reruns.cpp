#include "dispatch/reruns/reruns.hpp"

#include <algorithm>
#include <cstring>

#include "analyses/conflicts/attention.hpp"
#include "dispatch/plan.hpp"
#include "findings/upkeep.hpp"
#include "parties/roster.hpp"
#include "recording/bindings_in_run.hpp"
#include "recording/changes/unrecorded_changes.hpp"
#include "recording/errors.hpp"
#include "regions/pending_runs.hpp"
#include "regions/run_stack.hpp"
#include "regions/selected_code.hpp"

namespace glstatewatch {
namespace {

struct Rerun {
  Script* script = nullptr;  // Null between reruns.
  RegionsScript* region = nullptr;
  const Arming* hosts_arming = nullptr;
  alignas(8) Script::Words before{};
};

constinit thread_local Rerun rerun;

[[gnu::noinline]] void read_on_each_unit(const table::Driver& driver, const Script& script, Word* out) {
  const Script::Read& first = script.reads.front();
  first.reader(driver, {}, out + first.offset);
  const GLenum active = out[first.offset];
  GLenum selected = active;
  for (const Script::Read& each : std::span(script.reads).subspan(1)) {
    const GLenum needed = GL_TEXTURE0 + each.unit;
    if (each.per_unit && std::exchange(selected, needed) != needed) driver.gl.ActiveTexture(needed);
    each.reader(driver, {each.unit}, out + each.offset);
  }
  if (selected != active) driver.gl.ActiveTexture(active);
}

[[gnu::always_inline]] inline void read_values(const table::Driver& driver, const Script& script, Word* out) {
  if (script.selects_units) return read_on_each_unit(driver, script, out);
  for (const Script::Read& each : script.reads) each.reader(driver, {each.unit}, out + each.offset);
}

bool has_scripts_findings(const Context& context, Script::Words& now) {
  const Script& script = *rerun.script;
  for (const auto& [offset, word] : script.latent_words) {
    if (rerun.before[offset] != word) return false;
  }
  read_values(context.gl(), script, now.data());
  if (!script.changes.empty()) return script.has_same_leaks(context, rerun.before.data(), now.data());
  return std::ranges::all_of(script.reads, [&](const Script::Read& each) {
    const Word* before = &rerun.before[each.offset];
    return each.words == 1 ? *before == now[each.offset]
                           : table::same_words(before, &now[each.offset], each.words);
  });
}

const Word* value_before(const Script& script, const Line& line) {
  const auto read = std::ranges::find_if(script.reads, [&](const Script::Read& each) {
    return each.setting == line.setting && each.unit == line.unit;
  });
  return read == script.reads.end() ? nullptr : &rerun.before[read->offset];
}

// `error` is one that has been taken from the driver.
[[gnu::noinline]] void catch_up(const Arming& was_armed, GLenum error) {
  const auto* const next = static_cast<const Line*>(was_armed.repetitions);
  with_room([&] {
    unwatched([&] {
      Thread& thread = *current_thread;
      // A signal may have caught up while a stub was passing to the next line.
      const Script* script = std::exchange(rerun.script, nullptr);
      if (script == nullptr) return;
      constexpr unsigned kMostMisses = 3;
      if (++rerun.region->misses == kMostMisses) rerun.region->until = 0;
      thread.opening.is_late = true;
      Run& run = open_run(thread, thread.opening);
      std::size_t counted = 0;
      for (const Line& line : std::span(script->lines.data(), next)) {
        const bool is_on_hosts_unit = line.needs == Line::Needs::active_unit && !script->selects_units;
        const auto unit =
            static_cast<std::uint16_t>(is_on_hosts_unit ? active_unit(*thread.context) : line.unit);
        announce(LineFollowed{run, line, unit, value_before(*script, line),
                              rerun.region->counted().first(line.counted_so_far).subspan(counted)});
        counted = line.counted_so_far;
      }
      if (error != GL_NO_ERROR) keep_errors(thread, error, Party::sdk);
    });
  });
  glstatewatch_arming = &kEverythingArmed;
}

bool is_proper_end(Thread& thread, const Arming& was_armed, const CallFrame& frame,
                   const Behaviour& behaviour) {
  if (rerun.script == nullptr || was_armed.repetitions != &rerun.script->lines.back() ||
      !roomy_part.holds(&frame))
    return false;
  if (thread.opening.opener == Opener::marker) return behaviour.role == Role::region_end;
  // Selected code begins with a call, so there is a line before the last.
  return behaviour.is_gl &&
         SelectedCode::surely_ends_run(thread, frame.return_slot(), rerun.script->lines.end()[-2].entered_by);
}

void leave_leaks(Thread& thread, const Script& script, const Script::Words& now) {
  static constexpr ObjectKey kNoObject;
  for (const Script::Change& change : script.changes) {
    const Word* words = &now[change.read.offset];
    Steps::tell(RerunChanged{thread, change.read.setting, change.read.unit, words});
    for (const Draft::Leak& leak : change.leaks) {
      Steps::tell(LeakLeft{thread, *thread.context, *thread.opening.region,
                           *rerun.region->counters[leak.position].counter, leak.subject(), kNoObject,
                           &rerun.before[change.read.offset], words});
    }
  }
  Steps::tell(RerunLeaked{thread});
}

// Returns what to arm.
[[gnu::noinline]] const Arming* tell_steps(Thread& thread, const Script& script, const Script::Words& now) {
  const Arming* next = &kNothingArmed;
  unwatched([&] {
    if (!script.changes.empty()) leave_leaks(thread, script, now);
    next = Planner::plan_after(static_cast<const Plan*>(rerun.hosts_arming), thread, KeysChanged::unsteady);
  });
  return next;
}

// Returns whether that has begun now.
bool follow_host(Context& context, const Script& script) {
  auto& following = data_of<UnrecordedChanges::OfContext>(context);
  const bool has_followed = following.writes_left != 0;
  if (has_followed) following.last_rest = 0;
  following.follow_unless_resting(script.writes_followed);
  return !has_followed && following.writes_left != 0;
}

// Returns what to arm.
const Arming* end_rerun(Thread& thread, const Script::Words& now) {
  thread.opening.region->closed.add();
  thread.opening.region->runs.add();
  for (const Draft::Counted& each : rerun.region->counted()) each.counter->count.add();
  thread.context->suspect_draws += rerun.region->suspect_draws;
  rerun.region->misses = 0;
  Script& script = *std::exchange(rerun.script, nullptr);
  ++script.reruns;
  if (thread.opening.opener == Opener::selected_code) PendingRuns::note_pending(false);
  const bool needs_other_plan = thread.depth == 0 && follow_host(*thread.context, script);
  return needs_other_plan || !script.changes.empty() ? tell_steps(thread, script, now) : rerun.hosts_arming;
}

bool may_follow(Thread& thread, std::uint64_t plan, const RegionCounter& region, const RegionsScript* own) {
  if (own == nullptr || region.runs.get() >= own->until) return false;
  const Script& script = *own->script;
  if (!script.holds || script.identity != own->identity || script.place != Script::place_on(thread))
    return false;
  const Context& context = *thread.context;
  return script.situation == Steps::situation(thread, plan) &&
         script.revision == parties::revision.load(std::memory_order_relaxed) && !context.began &&
         context.errors.empty() && !attention::is_paid() && context.share.use_count() == 1 &&
         context.suspect_draws + own->suspect_draws < own->next_due;
}

[[gnu::noinline]] bool renew(Thread& thread, Script& script) {
  Context& context = *thread.context;
  if (thread.depth != 0 || !script.has_premises || !script.premises.all_hold(context)) return false;
  script.era = context.changes.era();
  if (std::exchange(script.has_doubts, false)) script.doubted = {};
  // A write is told of once in a stretch, and the script must hear of the next.
  context.changes.end_stretch();
  return true;
}

// After may_follow. It may ask the driver.
bool has_same_state(Thread& thread, RegionsScript& own) {
  Script& script = *own.script;
  Context& context = *thread.context;
  if (thread.depth == 0 && !UnrecordedChanges::follows_host(thread)) context.changes.note_all();
  const bool is_same = script.era != context.changes.era()
                           ? renew(thread, script)
                           : !script.has_doubts || script.premises.hold_for(script.doubted, context.gl());
  if (!is_same) own.until = 0;
  return is_same;
}

std::pair<RegionCounter*, RegionsScript*> region_and_script_named(Thread& thread, const char* name) {
  const RegionsScript* last = rerun.region;
  if (last != nullptr && last->next != nullptr && std::strcmp(last->next_region->name.c_str(), name) == 0)
    return {last->next_region, last->next};
  RegionCounter* region = thread.ledger->region_at(name);
  return {region, region == nullptr ? nullptr : region->attachments.find<RegionsScript>()};
}

// The driver is asked next, which hides the wait for memory.
void look_ahead(RegionsScript& own, RegionCounter* region) {
  constexpr std::size_t kCacheLine = 64;
  if (RegionsScript* last = std::exchange(rerun.region, &own)) {
    last->next = &own;
    last->next_region = region;
  }
  for (const Draft::Counted& each : own.counted()) __builtin_prefetch(each.counter, 1);
  if (own.next == nullptr) return;
  for (const std::size_t offset : {std::size_t{0}, kCacheLine})
    __builtin_prefetch(reinterpret_cast<const char*>(own.next) + offset, 1);
  __builtin_prefetch(own.next_region, 1);
}

// Returns what to arm.
const Arming* begin_rerun(Thread& thread, RegionsScript& own) {
  look_ahead(own, thread.opening.region);
  rerun.script = own.script;
  read_values(thread.context->gl(), *own.script, rerun.before.data());
  thread.opening.region->begun.add();
  if (thread.opening.opener == Opener::selected_code) PendingRuns::note_pending(true);
  return own.script->first_arming;
}

// What is left of begin_run where a script may be followed. `open` must fill in the thread's Opening.
template <class Open>
bool begin_at_once(const CallFrame& frame, RegionCounter& region, RegionsScript* own, Open open) {
  Thread& thread = *current_thread;
  if (!roomy_part.holds(&frame) || !may_follow(thread, glstatewatch_arming->key, region, own) ||
      !thread.stacks.is_tidy() || thread.stacks.should_free() || !open(thread.opening))
    return false;
  const Arming* const hosts = std::exchange(glstatewatch_arming, &kNothingArmed);
  const int program_errno = *thread.errno_at;
  const GLenum error = thread.context->gl().gl.GetError();
  const bool begins = error == GL_NO_ERROR && has_same_state(thread, *own);
  if (begins) {
    Reruns::arm(begin_rerun(thread, *own), hosts);
  } else {
    if (error != GL_NO_ERROR) unwatched([&] { keep_errors(thread, error, thread.party()); });
    glstatewatch_arming = hosts;
  }
  *thread.errno_at = program_errno;
  return begins;
}

}  // namespace

void Reruns::on(const RunWanted& event) {
  Call& call = event.call;
  auto* own = event.opening.region->attachments.find<RegionsScript>();
  if (may_follow(call.thread, call.plan, *event.opening.region, own) && has_same_state(call.thread, *own))
    call.rerun = begin_rerun(call.thread, *own);
}

[[gnu::flatten]] bool Reruns::begins_at_marker(const CallFrame& frame) {
  const auto* name = reinterpret_cast<const char*>(frame.at(0));
  if (name == nullptr) return false;
  const auto found = region_and_script_named(*current_thread, name);
  return found.first != nullptr && begin_at_once(frame, *found.first, found.second, [&](Opening& opening) {
           opening.set(found.first, Opener::marker, nullptr, nullptr, {}, *frame.return_slot(), nullptr);
           return true;
         });
}

[[gnu::flatten]] bool Reruns::begins_in_selected_code(const CallFrame& frame,
                                                      std::uint32_t behaviour_and_route) {
  const RegionsScript* last = rerun.region;
  if (last == nullptr || last->next == nullptr || last->next->script == nullptr) return false;
  const Script& script = *last->next->script;
  const Repetition& first = script.lines.front().repetition;
  if (first.return_slot != frame.return_slot() || first.behaviour_and_route != behaviour_and_route)
    return false;
  return begin_at_once(frame, *last->next_region, last->next, [&](Opening& opening) {
    if (script.first_stack == nullptr || script.opening.region != last->next_region ||
        !script.first_stack->is_in_place())
      return false;
    opening = script.opening;
    return true;
  });
}

void Reruns::arm(const Arming* first, const Arming* hosts) {
  rerun.hosts_arming = hosts;
  first->repetitions = rerun.script->lines.data();
  glstatewatch_arming = first;
}

[[gnu::flatten]] bool Reruns::ends_with(const CallFrame& frame, const Behaviour& behaviour) {
  const Arming& was_armed = *std::exchange(glstatewatch_arming, &kNothingArmed);
  Thread& thread = *current_thread;
  GLenum error = GL_NO_ERROR;
  if (is_proper_end(thread, was_armed, frame, behaviour)) {
    const int program_errno = *thread.errno_at;
    error = thread.context->gl().gl.GetError();
    alignas(8) Script::Words now;
    const bool is_as_scripted = error == GL_NO_ERROR && has_scripts_findings(*thread.context, now);
    *thread.errno_at = program_errno;
    if (is_as_scripted) {
      glstatewatch_arming = end_rerun(thread, now);
      return true;
    }
  }
  catch_up(was_armed, error);
  return false;
}

void Reruns::forget_last() { rerun.region = nullptr; }

void Reruns::on(const RunsNeeded& /*event*/) {
  if (glstatewatch_arming->is_for_rerun)
    catch_up(*std::exchange(glstatewatch_arming, &kNothingArmed), GL_NO_ERROR);
}

}  // namespace glstatewatch
