#include "dispatch/reruns/detours.hpp"

#include <algorithm>
#include <functional>

#include "dispatch/plan.hpp"
#include "dispatch/reruns/rerun.hpp"
#include "findings/upkeep.hpp"
#include "recording/errors.hpp"
#include "regions/run_stack.hpp"

namespace glstatewatch {
namespace {

const Word* value_before(const Script& script, const Touch& touch) {
  const Script::Read* read = script.read_of(touch.setting, touch.index);
  return read == nullptr ? nullptr : &rerun.before[read->offset];
}

void tell_of_lines(Thread& thread, Run& run, const Script& script, std::span<const Line> lines) {
  std::size_t counted = 0;
  for (const Line& line : lines) {
    for (const Touch& touch : line.touches())
      announce(TouchFollowed{run, line, touch, script.index_of(touch, *thread.context),
                             value_before(script, touch)});
    announce(LineFollowed{thread, run, line,
                          rerun.variant->counted().first(line.counted_so_far).subspan(counted)});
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

// The rerun goes on with another script, which begins with the lines that it has followed.
bool switch_to(Thread& thread, Variant& variant, std::span<const Line> followed) {
  const Script& from = *rerun.script;
  Script& to = *variant.script;
  std::array<Overwritten, Script::kMostWords / 2> all;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::size_t count = 0;
  for (const Line& line : followed) {
    for (const Touch& touch : line.touches()) {
      if (is_write(touch.action) &&
          Overwritten::find({all.data(), count}, touch.setting, touch.index) == nullptr)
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
  for (const Script::Read& each : to.reads)
    std::copy_n(&before[each.offset], each.words, &rerun.before[each.offset]);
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
    if (may_follow(thread, situation, *thread.opening.region, *each) &&
        followed < each->script->lines.size() && suits(*each->script, each->script->lines[followed]) &&
        each->script->begins_with(lines) && switch_to(thread, *each, lines) && serves())
      return true;
  }
  return false;
}

}  // namespace

[[gnu::noinline]] Reruns::Outcome leave_script(Thread& thread, const CallFrame& frame,
                                               std::uint32_t behaviour_and_route, std::size_t followed,
                                               GLenum error) {
  const int program_errno = *thread.errno_at;
  const bool is_end = ends_run(thread, {rerun.script->lines.data(), followed}, frame,
                               kBehaviours[behaviour_and_route >> 16U]);
  const auto is_last = [](const Script& script, const Line& line) { return &line == &script.lines.back(); };
  const auto is_this_call = [&](const Script& /*script*/, const Line& line) {
    const Repetition& call = line.repetition;
    return call.fits(frame.return_slot(), *frame.return_slot(), behaviour_and_route, frame.at(0),
                     frame.at(1)) &&
           call.has_its_notes(frame.at(1)) &&
           std::all_of(call.links, call.links_end, std::mem_fn(&Link::is_unchanged));
  };
  alignas(8) Script::Words now;
  const auto ends_as_scripted = [&] {
    if (error == GL_NO_ERROR) error = thread.context->gl().gl.GetError();
    return error == GL_NO_ERROR && has_scripts_findings(*thread.context, now);
  };
  // The stubs check more, so they may turn down the line that was found here.
  const bool has_switched = error == GL_NO_ERROR && rerun.switched_at != &rerun.script->lines[followed] &&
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

[[gnu::noinline]] void catch_up_at_once(const Arming& was_armed) {
  // A signal may have caught up while a stub was passing to the next line.
  if (rerun.script != nullptr) catch_up(lines_before(was_armed).size(), GL_NO_ERROR, false);
  glstatewatch_arming = &kEverythingArmed;
}

}  // namespace glstatewatch
