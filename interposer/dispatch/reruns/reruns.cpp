#include "dispatch/reruns/reruns.hpp"

#include <cstring>

#include "analyses/conflicts/attention.hpp"
#include "dispatch/plan.hpp"
#include "dispatch/reruns/detours.hpp"
#include "dispatch/reruns/rerun.hpp"
#include "findings/upkeep.hpp"
#include "parties/roster.hpp"
#include "recording/audit.hpp"
#include "recording/errors.hpp"

namespace glstatewatch {
namespace {

bool allows_reruns(const Context& context) {
  return !context.began && context.errors.empty() && !attention::is_paid();
}

[[gnu::noinline]] Variant* other_to_follow(Thread& thread, std::uint64_t situation,
                                           const RegionCounter& region, const Variant& tried) {
  for (Variant* each = tried.sibling; each != &tried; each = each->sibling) {
    if (may_follow(thread, situation, region, *each) && has_same_state(thread, *each->script)) return each;
  }
  return nullptr;
}

void note_unfollowed_writes(Thread& thread) {
  if (thread.depth == 0 && !UnrecordedChanges::follows_host(thread)) thread.context->changes.note_all();
}

// Null if none holds.
Variant* variant_to_follow(Thread& thread, std::uint64_t plan, const RegionCounter& region,
                           Variant& likeliest) {
  note_unfollowed_writes(thread);
  const std::uint64_t situation = Steps::situation(thread, plan);
  if (may_follow(thread, situation, region, likeliest) && has_same_state(thread, *likeliest.script))
      [[likely]] {
    return &likeliest;
  }
  return other_to_follow(thread, situation, region, likeliest);
}

// Returns whether the region's scripts were due for an audit that will not be made, and now hold until the
// next.
bool pass_over_audit(Thread& thread, RegionCounter& region) {
  auto* variants = region.attachments.find<Variants>();
  const std::uint64_t runs = region.runs.get();
  if (variants == nullptr || next_audit(runs) != runs || can_afford_periodic_audit(thread)) return false;
  variants->for_each([&](Variant& each) {
    if (each.until == runs && each.has_script()) each.until = next_audit(runs + 1);
  });
  return true;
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

// For the rerun after the next, since memory may take longer to answer than one lasts.
void look_ahead(const Variant& variant) {
  if (variant.next == nullptr) return;
  __builtin_prefetch(variant.next->next, 1);
  __builtin_prefetch(variant.next->next_region, 1);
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
  if (thread.opening.region->runs.get() >= likeliest.until && likeliest.sibling == &likeliest) return false;
  if (!roomy_part.holds(&frame) || !thread.context || !thread.context->readable() ||
      !allows_reruns(*thread.context) || !thread.stacks.is_tidy() || thread.stacks.should_free())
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

}  // namespace

void Reruns::on(const RunWanted& event) {
  Call& call = event.call;
  if (pass_over_audit(call.thread, *event.opening.region)) rerun.has_declined = false;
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
      script.revision != parties::revision.load(std::memory_order_relaxed) ||
      !script.first_stack->is_in_place())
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
  if (glstatewatch_arming->is_for_rerun)
    catch_up_at_once(*std::exchange(glstatewatch_arming, &kNothingArmed));
}

}  // namespace glstatewatch
