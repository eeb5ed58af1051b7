#include "dispatch/reruns/rerun.hpp"

#include <algorithm>

#include "dispatch/plan.hpp"
#include "findings/upkeep.hpp"
#include "parties/roster.hpp"

namespace glstatewatch {
namespace {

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

[[gnu::noinline]] bool renew(Thread& thread, Script& script, std::span<const Overwritten> overwritten) {
  Context& context = *thread.context;
  if (thread.depth != 0 || !script.has_premises || !script.premises.all_hold(context, overwritten))
    return false;
  script.era = context.changes.era();
  if (std::exchange(script.has_doubts, false)) script.doubted = {};
  // A write is told of once in a stretch, and the script must hear of the next.
  context.changes.end_stretch();
  return true;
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

}  // namespace

bool may_follow(const Thread& thread, std::uint64_t situation, const RegionCounter& region,
                const Variant& variant) {
  if (region.runs.get() >= variant.until) return false;
  const Script& script = *variant.script;
  return script.holds && script.identity == variant.identity && script.place == Script::place_on(thread) &&
         script.situation == situation &&
         script.revision == parties::revision.load(std::memory_order_relaxed) &&
         thread.context->suspect_draws + variant.suspect_draws < variant.next_due;
}

bool has_same_state(Thread& thread, Script& script, std::span<const Overwritten> overwritten) {
  Context& context = *thread.context;
  if (script.era != context.changes.era()) return renew(thread, script, overwritten);
  // No hook of this thread sees what another context does to the objects.
  if (context.shares() && !(script.has_premises && script.premises.hold_in_shared_objects(context)))
    return false;
  return !script.has_doubts || script.premises.hold_for(script.doubted, context.gl(), overwritten);
}

void read_values(const table::Driver& driver, const Script& script, Word* out) {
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

bool ends_run(Thread& thread, std::span<const Line> followed, const CallFrame& frame,
              const Behaviour& behaviour) {
  if (thread.opening.opener == Opener::marker) return behaviour.role == Role::region_end;
  return behaviour.is_gl && !followed.empty() &&
         SelectedCode::surely_ends_run(thread, frame.return_slot(), followed.back().entered_by);
}

const Arming* end_rerun(Thread& thread, const Script::Words& now) {
  Variant& variant = *rerun.variant;
  RegionCounter* region = thread.opening.region;
  region->closed.add();
  region->runs.add();
  variant.count_rerun();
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

}  // namespace glstatewatch
