#include "dispatch/reruns/reruns.hpp"

#include <algorithm>
#include <cstring>

#include "analyses/conflicts/attention.hpp"
#include "dispatch/reruns/scripts.hpp"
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
  alignas(8) std::array<Word, Script::kMostWords> before{};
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

bool is_all_back(const table::Driver& driver) {
  for (const auto& [offset, word] : rerun.script->latent_words) {
    if (rerun.before[offset] != word) return false;
  }
  alignas(8) std::array<Word, Script::kMostWords> now;
  read_values(driver, *rerun.script, now.data());
  return std::ranges::all_of(rerun.script->reads, [&](const Script::Read& each) {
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

void count(Thread& thread) {
  thread.opening.region->closed.add();
  thread.opening.region->runs.add();
  for (const Draft::Counted& each : rerun.region->counted()) each.counter->count.add();
  thread.context->suspect_draws += rerun.region->suspect_draws;
  ++std::exchange(rerun.script, nullptr)->reruns;
  if (thread.depth == 0)
    data_of<UnrecordedChanges::OfContext>(*thread.context).writes_left = UnrecordedChanges::kWritesFollowed;
  if (thread.opening.opener == Opener::selected_code) PendingRuns::note_pending(false);
}

bool may_follow(const Thread& thread, std::uint64_t plan, const RegionCounter& region,
                const RegionsScript* own) {
  if (own == nullptr || region.runs.get() >= own->until) return false;
  const Script& script = *own->script;
  if (!script.holds || script.identity != own->identity || script.hosts_plan != plan ||
      script.place != Script::place_on(thread))
    return false;
  const Context& context = *thread.context;
  return script.era == context.changes.era() &&
         script.revision == parties::revision.load(std::memory_order_relaxed) && !context.began &&
         context.errors.empty() && !attention::is_paid() && context.share.use_count() == 1 &&
         context.suspect_draws + own->suspect_draws < own->next_due;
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
  if (error == GL_NO_ERROR) {
    Reruns::arm(begin_rerun(thread, *own), hosts);
  } else {
    unwatched([&] { keep_errors(thread, error, thread.party()); });
    glstatewatch_arming = hosts;
  }
  *thread.errno_at = program_errno;
  return error == GL_NO_ERROR;
}

}  // namespace

void Reruns::on(const RunWanted& event) {
  Call& call = event.call;
  auto* own = event.opening.region->attachments.find<RegionsScript>();
  if (may_follow(call.thread, call.plan, *event.opening.region, own))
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
    const table::Driver& driver = thread.context->gl();
    error = driver.gl.GetError();
    const bool is_clean = error == GL_NO_ERROR && is_all_back(driver);
    *thread.errno_at = program_errno;
    if (is_clean) {
      count(thread);
      glstatewatch_arming = rerun.hosts_arming;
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
