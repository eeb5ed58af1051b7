#include "dispatch/reruns/reruns.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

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
  Variant* variant = nullptr;  // Of the last, between them.
  Variant* earlier = nullptr;  // Of the one before it.
  const Line* switched_at = nullptr;
  bool has_declined = false;  // To begin one at the call that is on its way to the steps.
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
  for (const auto& [offset, word] : script.fixed_words) {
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

std::span<const Line> lines_before(const Arming& armed) {
  return {rerun.script->lines.data(), static_cast<const Line*>(armed.repetitions)};
}

const Word* value_before(const Script& script, const Touch& touch) {
  const Script::Read* read = script.read_of(touch.setting, touch.index);
  return read == nullptr ? nullptr : &rerun.before[read->offset];
}

void tell_of_lines(Thread& thread, Run& run, const Script& script, std::span<const Line> lines) {
  std::size_t counted = 0;
  for (const Line& line : lines) {
    for (const Touch& touch : line.touches())
      announce(TouchFollowed{run, line, touch, script.index_of(touch, *thread.context), value_before(script, touch)});
    announce(LineFollowed{thread, run, line, rerun.variant->counted().first(line.counted_so_far).subspan(counted)});
    counted = line.counted_so_far;
  }
}

// `error` is one that has been taken from the driver.
[[gnu::noinline]] void catch_up(std::size_t followed, GLenum error, bool may_branch) {
  const Arming* next = &kEverythingArmed;
  with_room([&] {
    unwatched([&] {
      Thread& thread = *current_thread;
      const Script& script = *std::exchange(rerun.script, nullptr);
      if (may_branch && error == GL_NO_ERROR) Scripts::branch_off(thread, *rerun.variant, followed);
      thread.opening.is_late = true;
      tell_of_lines(thread, open_run(thread, thread.opening), script, script.calls().first(followed));
      if (error != GL_NO_ERROR) keep_errors(thread, error, Party::sdk);
      if (may_branch) next = &Planner(thread, &kEverythingArmed).plan();
    });
  });
  glstatewatch_arming = next;
}

[[gnu::noinline]] void catch_up_at_once(const Arming& was_armed) {
  // A signal may have caught up while a stub was passing to the next line.
  if (rerun.script != nullptr) catch_up(lines_before(was_armed).size(), GL_NO_ERROR, false);
  glstatewatch_arming = &kEverythingArmed;
}

bool ends_run(Thread& thread, std::span<const Line> followed, const CallFrame& frame, const Behaviour& behaviour) {
  if (thread.opening.opener == Opener::marker) return behaviour.role == Role::region_end;
  return behaviour.is_gl && !followed.empty() &&
         SelectedCode::surely_ends_run(thread, frame.return_slot(), followed.back().entered_by);
}

void leave_leaks(Thread& thread, const Script& script, const Script::Words& now) {
  static constexpr ObjectKey kNoObject;
  for (const Script::Change& change : script.changes) {
    const Word* words = &now[change.read.offset];
    Steps::tell(RerunChanged{thread, change.read.setting, change.read.unit, words});
    for (const Draft::Leak& leak : change.leaks) {
      Steps::tell(LeakLeft{thread, *thread.context, *thread.opening.region,
                           *rerun.variant->counters[leak.position].counter, leak.subject(), kNoObject,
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
  Variant& variant = *rerun.variant;
  RegionCounter* region = thread.opening.region;
  region->closed.add();
  region->runs.add();
  for (const Draft::Counted& each : variant.counted()) each.counter->count.add();
  thread.context->suspect_draws += variant.suspect_draws;
  variant.was_followed = true;
  if (rerun.earlier != nullptr) {
    rerun.earlier->next = &variant;
    rerun.earlier->next_region = region;
  }
  const Script& script = *std::exchange(rerun.script, nullptr);
  if (thread.opening.opener == Opener::selected_code) PendingRuns::note_pending(false);
  const bool needs_other_plan = thread.depth == 0 && follow_host(*thread.context, script);
  return needs_other_plan || !script.changes.empty() ? tell_steps(thread, script, now) : rerun.hosts_arming;
}

bool allows_reruns(const Context& context) {
  return !context.began && context.errors.empty() && !attention::is_paid() && context.share.use_count() == 1;
}

bool may_follow(const Thread& thread, std::uint64_t situation, const RegionCounter& region, const Variant& variant) {
  if (region.runs.get() >= variant.until) return false;
  const Script& script = *variant.script;
  return script.holds && script.identity == variant.identity && script.place == Script::place_on(thread) &&
         script.situation == situation && script.revision == parties::revision.load(std::memory_order_relaxed) &&
         thread.context->suspect_draws + variant.suspect_draws < variant.next_due;
}

[[gnu::noinline]] bool renew(Thread& thread, Script& script, std::span<const Overwritten> overwritten) {
  Context& context = *thread.context;
  if (thread.depth != 0 || !script.has_premises || !script.premises.all_hold(context, overwritten)) return false;
  script.era = context.changes.era();
  if (std::exchange(script.has_doubts, false)) script.doubted = {};
  // A write is told of once in a stretch, and the script must hear of the next.
  context.changes.end_stretch();
  return true;
}

// It may ask the driver.
bool has_same_state(Thread& thread, Script& script, std::span<const Overwritten> overwritten = {}) {
  Context& context = *thread.context;
  if (script.era != context.changes.era()) return renew(thread, script, overwritten);
  return !script.has_doubts || script.premises.hold_for(script.doubted, context.gl(), overwritten);
}

[[gnu::noinline]] Variant* other_to_follow(Thread& thread, std::uint64_t situation, const RegionCounter& region,
                                           const Variant& tried) {
  for (Variant* each = tried.sibling; each != &tried; each = each->sibling) {
    if (may_follow(thread, situation, region, *each) && has_same_state(thread, *each->script)) return each;
  }
  return nullptr;
}

void note_unfollowed_writes(Thread& thread) {
  if (thread.depth == 0 && !UnrecordedChanges::follows_host(thread)) thread.context->changes.note_all();
}

// Null if none holds.
Variant* variant_to_follow(Thread& thread, std::uint64_t plan, const RegionCounter& region, Variant& likeliest) {
  note_unfollowed_writes(thread);
  const std::uint64_t situation = Steps::situation(thread, plan);
  if (may_follow(thread, situation, region, likeliest) && has_same_state(thread, *likeliest.script)) [[likely]] {
    return &likeliest;
  }
  return other_to_follow(thread, situation, region, likeliest);
}

Variant* first_variant_of(RegionCounter* region) {
  auto* variants = region == nullptr ? nullptr : region->attachments.find<Variants>();
  return variants == nullptr ? nullptr : &variants->first();
}

std::pair<RegionCounter*, Variant*> region_and_variant_named(Thread& thread, const char* name) {
  const Variant* last = rerun.variant;
  if (last != nullptr && last->next != nullptr && std::strcmp(last->next_region->name.c_str(), name) == 0)
    return {last->next_region, last->next};
  RegionCounter* region = thread.ledger->region_at(name);
  return {region, first_variant_of(region)};
}

// The driver is asked next, which hides the wait for memory.
void look_ahead(const Variant& variant) {
  constexpr std::size_t kCacheLine = 64;
  if (variant.next == nullptr || variant.next == &variant) return;
  for (const Draft::Counted& each : variant.counted()) __builtin_prefetch(each.counter, 1);
  for (const std::size_t offset : {std::size_t{0}, kCacheLine})
    __builtin_prefetch(reinterpret_cast<const char*>(variant.next) + offset, 1);
  __builtin_prefetch(variant.next_region, 1);
}

// Returns what to arm.
const Arming* begin_rerun(Thread& thread, Variant& variant) {
  look_ahead(variant);
  rerun.earlier = std::exchange(rerun.variant, &variant);
  rerun.script = variant.script;
  rerun.switched_at = nullptr;
  read_values(thread.context->gl(), *variant.script, rerun.before.data());
  thread.opening.region->begun.add();
  if (thread.opening.opener == Opener::selected_code) PendingRuns::note_pending(true);
  return variant.script->first_arming;
}

// What is left of begin_run where a script may be followed. The thread's Opening must be filled in.
bool begin_at_once(Thread& thread, const CallFrame& frame, Variant& likeliest) {
  if (likeliest.sibling == &likeliest && thread.opening.region->runs.get() >= likeliest.until) return false;
  if (!roomy_part.holds(&frame) || !thread.context || !thread.context->readable() || !allows_reruns(*thread.context) ||
      !thread.stacks.is_tidy() || thread.stacks.should_free())
    return false;
  const Arming* const hosts = std::exchange(glstatewatch_arming, &kNothingArmed);
  const int program_errno = *thread.errno_at;
  Variant* variant = variant_to_follow(thread, hosts->key, *thread.opening.region, likeliest);
  rerun.has_declined = variant == nullptr;
  const GLenum error = variant == nullptr ? GL_NO_ERROR : thread.context->gl().gl.GetError();
  const bool begins = variant != nullptr && error == GL_NO_ERROR;
  if (begins) {
    Reruns::arm(begin_rerun(thread, *variant), hosts);
  } else {
    if (error != GL_NO_ERROR) unwatched([&] { keep_errors(thread, error, thread.party()); });
    glstatewatch_arming = hosts;
  }
  *thread.errno_at = program_errno;
  return begins;
}

// The rerun goes on with another script, which begins with the lines that it has followed.
bool switch_to(Thread& thread, Variant& variant, std::span<const Line> followed) {
  const Script& from = *rerun.script;
  Script& to = *variant.script;
  std::array<Overwritten, Script::kMostWords / 2> all;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  for (const Line& line : followed) {
    for (const Touch& touch : line.touches()) {
      if (is_write(touch.action) && Overwritten::find({all.data(), count}, touch.setting, touch.index) == nullptr)
        all.at(count++) = {touch.setting, touch.index, value_before(from, touch)};
    }
  }
  const std::span<const Overwritten> overwritten(all.data(), count);
  if (!has_same_state(thread, to, overwritten)) return false;
  alignas(8) Script::Words before;
  table::Units units(thread.context->gl());
  for (const Script::Read& each : to.reads) {
    if (const Word* known = Overwritten::find(overwritten, each.setting, each.unit)) {
      std::copy_n(known, each.words, &before[each.offset]);
      continue;
    }
    if (each.per_unit && to.selects_units) units.select(table::Spread::active_unit, each.unit);
    each.reader(thread.context->gl(), {each.unit}, &before[each.offset]);
  }
  for (const Script::Read& each : to.reads) std::copy_n(&before[each.offset], each.words, &rerun.before[each.offset]);
  for (std::size_t at = 0; at < followed.size(); ++at) to.lines[at].words = followed[at].words;
  rerun.script = &to;
  rerun.variant = &variant;
  return true;
}

// Tries those of the region's other scripts for which `suits(next line)` holds, until `serves()` does.
template <class Suits, class Serves>
bool switch_to_any(Thread& thread, std::size_t followed, Suits suits, Serves serves) {
  const Variant* const tried = rerun.variant;
  const std::uint64_t situation = rerun.script->situation;
  for (Variant* each = tried->sibling; each != tried; each = each->sibling) {
    const std::span<const Line> lines(rerun.script->lines.data(), followed);
    if (may_follow(thread, situation, *thread.opening.region, *each) && followed < each->script->lines.size() &&
        suits(*each->script, each->script->lines[followed]) && each->script->begins_with(lines) &&
        switch_to(thread, *each, lines) && serves())
      return true;
  }
  return false;
}

// For a call that is neither the next line nor an end as scripted.
[[gnu::noinline]] Reruns::Outcome leave_script(Thread& thread, const CallFrame& frame,
                                               std::uint32_t behaviour_and_route, std::size_t followed, GLenum error) {
  const int program_errno = *thread.errno_at;
  const bool is_end = ends_run(thread, {rerun.script->lines.data(), followed}, frame, kBehaviours[behaviour_and_route >> 16U]);
  const auto is_last = [](const Script& script, const Line& line) { return &line == &script.lines.back(); };
  const auto is_this_call = [&](const Script& /*script*/, const Line& line) {
    const Repetition& call = line.repetition;
    return call.fits(frame.return_slot(), *frame.return_slot(), behaviour_and_route, frame.at(0), frame.at(1)) &&
           std::all_of(call.links, call.links_end, std::mem_fn(&Link::is_unchanged));
  };
  alignas(8) Script::Words now;
  const auto ends_as_scripted = [&] {
    if (error == GL_NO_ERROR) error = thread.context->gl().gl.GetError();
    return error == GL_NO_ERROR && has_scripts_findings(*thread.context, now);
  };
  // The stubs check more, so they may turn down the line that was found here.
  const bool has_switched =
      error == GL_NO_ERROR && rerun.switched_at != &rerun.script->lines[followed] &&
      (is_end ? switch_to_any(thread, followed, is_last, ends_as_scripted)
              : switch_to_any(thread, followed, is_this_call, [] { return true; }));
  *thread.errno_at = program_errno;
  if (has_switched && is_end) {
    glstatewatch_arming = end_rerun(thread, now);
    return Reruns::Outcome::ended;
  }
  if (!has_switched) {
    catch_up(followed, error, true);
    return Reruns::Outcome::caught_up;
  }
  const Script& script = *rerun.script;
  const Arming* next = followed == 0 ? script.first_arming : script.lines[followed - 1].next_arming;
  next->repetitions = rerun.switched_at = &script.lines[followed];
  glstatewatch_arming = next;
  return Reruns::Outcome::switched;
}

}  // namespace

void Reruns::on(const RunWanted& event) {
  Call& call = event.call;
  Variant* first = first_variant_of(event.opening.region);
  if (std::exchange(rerun.has_declined, false) || first == nullptr || !call.context().readable() ||
      !allows_reruns(call.context()))
    return;
  if (Variant* variant = variant_to_follow(call.thread, call.plan, *event.opening.region, *first))
    call.rerun = begin_rerun(call.thread, *variant);
}

[[gnu::flatten]] bool Reruns::begins_at_marker(const CallFrame& frame) {
  const auto* name = reinterpret_cast<const char*>(frame.at(0));
  if (name == nullptr) return false;
  Thread& thread = *current_thread;
  const auto [region, variant] = region_and_variant_named(thread, name);
  if (variant == nullptr) return false;
  thread.opening.set(region, Opener::marker, nullptr, nullptr, {}, *frame.return_slot(), nullptr);
  return begin_at_once(thread, frame, *variant);
}

[[gnu::flatten]] bool Reruns::begins_in_selected_code(const CallFrame& frame,
                                                      std::uint32_t behaviour_and_route) {
  const Variant* last = rerun.variant;
  if (last == nullptr || last->next == nullptr || !last->next->has_script()) return false;
  const Script& script = *last->next->script;
  const Repetition& first = script.lines.front().repetition;
  if (first.return_slot != frame.return_slot() || first.behaviour_and_route != behaviour_and_route ||
      script.first_stack == nullptr || script.opening.region != last->next_region ||
      script.revision != parties::revision.load(std::memory_order_relaxed) || !script.first_stack->is_in_place())
    return false;
  current_thread->opening = script.opening;
  return begin_at_once(*current_thread, frame, *last->next);
}

void Reruns::arm(const Arming* first, const Arming* hosts) {
  rerun.hosts_arming = hosts;
  first->repetitions = rerun.script->lines.data();
  glstatewatch_arming = first;
}

[[gnu::flatten]] Reruns::Outcome Reruns::meet(const CallFrame& frame, std::uint32_t behaviour_and_route) {
  const Arming& was_armed = *std::exchange(glstatewatch_arming, &kNothingArmed);
  Thread& thread = *current_thread;
  if (rerun.script == nullptr || !roomy_part.holds(&frame)) [[unlikely]] {
    catch_up_at_once(was_armed);
    return Outcome::caught_up;
  }
  const std::span<const Line> followed = lines_before(was_armed);
  GLenum error = GL_NO_ERROR;
  if (was_armed.repetitions == &rerun.script->lines.back() &&
      ends_run(thread, followed, frame, kBehaviours[behaviour_and_route >> 16U])) {
    const int program_errno = *thread.errno_at;
    error = thread.context->gl().gl.GetError();
    alignas(8) Script::Words now;
    const bool is_as_scripted = error == GL_NO_ERROR && has_scripts_findings(*thread.context, now);
    *thread.errno_at = program_errno;
    if (is_as_scripted) {
      glstatewatch_arming = end_rerun(thread, now);
      return Outcome::ended;
    }
  }
  return leave_script(thread, frame, behaviour_and_route, followed.size(), error);
}

void Reruns::forget_last() { rerun.variant = rerun.earlier = nullptr; }

void Reruns::on(const RunsNeeded& /*event*/) {
  if (glstatewatch_arming->is_for_rerun) catch_up_at_once(*std::exchange(glstatewatch_arming, &kNothingArmed));
}

}  // namespace glstatewatch
