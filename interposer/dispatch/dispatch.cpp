#include "dispatch/dispatch.hpp"

#include "analyses/harm/harm.hpp"
#include "analyses/inheritance/inheritance.hpp"
#include "dispatch/lifetime.hpp"
#include "recording/errors.hpp"
#include "recording/legacy.hpp"
#include "recording/object_lifetimes.hpp"
#include "recording/shortcuts.hpp"
#include "recording/tracker.hpp"
#include "regions/run_stack.hpp"
#include "regions/selected_code.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

// Callers matter only to a program with no region. Past this many calls, it pays for one frame in many.
constexpr std::uint64_t kCallsCountedInFull = 250'000;
constexpr std::uint64_t kSampledFrames = 64;

void count_caller(Call& call) {
  Thread& thread = call.thread;
  if (journal().has_regions.load(std::memory_order_relaxed) ||
      ++thread.calls_counted == kCallsCountedInFull) {
    thread.counts_callers = false;
  } else if (call.behaviour.is_gl && thread.context) {
    KnownStack& stack = call.stack();
    if (stack.calls == nullptr) stack.calls = &thread.ledger->caller(stack.frames.front());
    stack.calls->add();
  }
}

void swap(Call& call) {
  const std::uint64_t frame = ++journal().frames;
  if (call.thread.calls_counted >= kCallsCountedInFull)
    call.thread.counts_callers = frame % kSampledFrames == 0;
  keep_report_fresh();
  if (frame != options().frames) return;
  call.forward();
  stop_process();
}

void track(Call& call, Run& run, table::Units& units) {
  const Behaviour& behaviour = call.behaviour;
  const bool at_home = &run == call.thread.run;
  if (at_home && behaviour.consumed.count != 0 && run.isolated_as == nullptr && run.home->readable())
    find_inherited(call, run, units);
  if (behaviour.role == Role::assign_unit || behaviour.role == Role::link_program)
    run.checked_for_inheritance.reset();
  if (behaviour.keyed.count + behaviour.unkeyed.count == 0) {
    if (behaviour.renders && behaviour.role == Role::none) run.last_plain_draw = call.behaviour_number;
    return;
  }
  Tracker tracker(call, run, units);
  // The next framebuffer may have no stencil buffer, under which the references read as 0.
  if (at_home && behaviour.role == Role::bind && behaviour.object_type == ObjectType::framebuffer &&
      run.home->readable()) {
    tracker.prime(table::setting_of(Id::stencil_ref));
    tracker.prime(table::setting_of(Id::stencil_back_ref));
  }
  tracker.track_effects();
}

void follow_role(Call& call, table::Units& units) {
  const Role role = call.behaviour.role;
  // Whatever makes the call itself must find the program's units selected.
  units.put_back();
  if (role == Role::get_error) return hand_back_error(call);
  if (role == Role::push_group || role == Role::push_marker)
    return options().groups.empty() ? void() : push_group(call);
  if (role == Role::link_program) {
    ++call.thread.context->share->links;
  } else if (role == Role::bind || role == Role::use_program) {
    if (call.thread.innermost != nullptr) follow_objects(call, units);
  } else if (role >= Role::generate && role <= Role::delete_lists) {
    follow_objects(call, units);
  } else {
    follow_legacy_call(call, units);
  }
}

void note_first_indexed_setter(Thread& thread, Context& context) {
  context.has_set_one_index = context.share->indices_may_differ = true;
  rearm_from_the_base(context);
  for (const auto& run : thread.open_runs()) {
    if (run->home.get() == &context) run->log.keep_each_index(context.gl());
  }
}

void before_gl_call(Call& call, Context& context) {
  Thread& thread = call.thread;
  const Role role = call.behaviour.role;
  if (role == Role::pop_group || role == Role::pop_marker) pop_group(call);
  if (Run* run = thread.run; run != nullptr && run->checks_each_call) {
    collect_errors(thread);
    // Between glBegin and glEnd there is no asking, so no single call can be blamed.
    run->last_call = context.inside_begin() ? CallRef() : call.record();
  }
  if (call.behaviour.sets_one_of_many && !context.has_set_one_index)
    note_first_indexed_setter(thread, context);
  table::Units units(context.gl());
  const bool overwrites = context.for_live_leaks->catches(call.behaviour_number, call.number(0)) &&
                          follow_live_leaks(call, units);
  if (context.list) note_compiled(call);
  if (thread.run != nullptr) {
    track(call, *thread.run, units);
  } else if (thread.innermost == nullptr) {
    if (call.behaviour.renders && thread.depth == 0) note_rendering(call);
  } else if (thread.innermost->home->share == context.share) {
    track(call, *thread.innermost, units);
  }
  // After the search for inherited state, which may have just listed what this call sets.
  if (context.untouched_defaults.note_call(call.behaviour_number, call.number(0)))
    rearm_from_the_base(context);
  if (role != Role::none) follow_role(call, units);
  if (!overwrites) return;
  units.put_back();
  confirm_overwrites(call);
}

}  // namespace

void before_call(Call& call) {
  Thread& thread = call.thread;
  if (thread.stacks.tidy(thread.depth == 0) && thread.host_calls) *thread.host_calls = {};
  if (thread.unreported_context) [[unlikely]] {
    thread.unreported_context = false;
    if (thread.context) note_context(*thread.context);
  }
  if (thread.host_calls) {
    follow_selected_code(call);
    // Every call comes here for its stack's sake, and most need no more than under a marker.
    if (thread.run != nullptr && !sees_every_call(thread)) {
      if (arming_in_region(thread.run, *thread.context).armed[call.behaviour_number] == 0 ||
          take_shortcut(call, *thread.run))
        return;
    }
  }
  if (thread.counts_callers) count_caller(call);
  switch (call.behaviour.role) {
    case Role::region_begin:
      return begin_marker(call);
    case Role::region_end:
      return end_marker(call);
    case Role::swap:
      return swap(call);
    default:
      if (thread.context && call.behaviour.is_gl && thread.context->driver->version != 0)
        before_gl_call(call, *thread.context);
  }
}

}  // namespace glstatewatch
