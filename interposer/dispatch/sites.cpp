#include "dispatch/sites.hpp"

#include "calls/routes.hpp"
#include "dispatch/call_sites.hpp"
#include "dispatch/dispatch.hpp"
#include "dispatch/plan.hpp"
#include "findings/upkeep.hpp"
#include "platform/definitions.hpp"

namespace glstatewatch {
namespace {

constexpr StepSet kEveryStep = ~StepSet{0};
constexpr StepSet kSelectedCode = Steps::set_of<SelectedCode>();
constexpr StepSet kLifetimes = Steps::set_of<ObjectLifetimes>();
constexpr StepSet kErrors = Steps::set_of<ErrorKeeper>();

constinit thread_local CallSites* call_sites = nullptr;

void* enter_site(CallFrame& frame, std::uint32_t behaviour_and_route, StepSet left);

void* stub_of(std::uint32_t behaviour_and_route) { return stub_at(behaviour_and_route & 0xFFFFU); }

// Where a run has begun or ended with the call, others than before may ask for it.
[[gnu::noinline]] void* go_on(CallSite& site, StepSet left, bool has_new_plan) {
  const Invocation invocation = *site.call;  // NOLINT(cppcoreguidelines-slicing)
  if (!has_new_plan) return dispatch(invocation, left) ? nullptr : invocation.real;
  const StepSet others = ~kSelectedCode;
  if ((static_cast<const Plan*>(glstatewatch_arming)->askers_of(invocation) & others) == 0)
    return invocation.real;
  return enter_site(invocation.frame, site.behaviour_and_route, others);
}

template <StepSet among>
[[gnu::always_inline]] inline void* routinely(CallSite& site, StepSet left) {
  Call& call = *site.call;
  Thread& thread = call.thread;
  const StepSet offered = left & among;
  const Arming* arming = std::exchange(glstatewatch_arming, &kNothingArmed);
  const int program_errno = *thread.errno_at;
  const std::uint32_t changes = thread.changes;
  const Party party = call.party;
  try {
    left = Steps::offer(RoutineCall{call}, offered);
    if (thread.context) {
      StepSet not_calm = offered;
      for (unsigned step = 0; step < call.calm_steps; ++step) not_calm &= not_calm - 1;
      const bool is_calm = not_calm == 0 && call.keys_changed == KeysChanged::none;
      if ((offered & kSelectedCode) != 0) {
        thread.context->upsets.note_any();
      } else if (!is_calm) {
        thread.context->upsets.note_of_state();
      }
    }
    if (call.keys_changed != KeysChanged::none && call.rerun == nullptr)
      arming = Planner::plan_after(static_cast<const Plan*>(arming), thread, call.keys_changed);
  } catch (const std::exception& problem) {
    give_up(problem.what());
    arming = &kNothingArmed;  // The program goes on unwatched.
    left = 0;
  }
  void* const next = call.answered ? nullptr : call.real;
  call.finish(party);
  *thread.errno_at = program_errno;
  if constexpr ((among & Steps::set_of<Markers, SelectedCode>()) != 0) {
    if (call.rerun != nullptr && arming != &kNothingArmed) {
      Reruns::arm(std::exchange(call.rerun, nullptr), arming);
      // Selected code begins with the first line.
      return call.behaviour.role == Role::region_begin ? next : stub_of(site.behaviour_and_route);
    }
  }
  glstatewatch_arming = arming;
  return left == 0 ? next : go_on(site, left, thread.changes != changes);
}

template <StepSet among>
[[gnu::noinline, gnu::hot]] void* offer_as_routine(CallSite& site, StepSet left) {
  return routinely<among>(site, left);
}

// With what the stubs need to recognise the call.
Repetition repetition_at(const CallSite& site) {
  const Call& call = *site.call;
  Repetition repetition;
  repetition.mode = glstatewatch_arming->mode;
  repetition.return_slot = call.frame.return_slot();
  repetition.return_address = call.return_address();
  repetition.behaviour_and_route = site.behaviour_and_route;
  repetition.unloadings = site.unloadings;
  repetition.began_before = repetition.began_after = call.context().began;
  if (site.key.exists() && site.key.place == 0) repetition.require_first_argument(site.key.value);
  if (site.key.exists() && site.key.place == 1) repetition.require_second_argument(site.key.value);
  return repetition;
}

bool let_pass(CallSite& site) {
  Call& call = *site.call;
  Upsets& upsets = call.context().upsets;
  std::uint8_t& flag = glstatewatch_arming->filter.flags[call.behaviour_number];
  if (site.key.exists() || flag != CallFilter::kAlways || !upsets.may_let_pass() ||
      Steps::offer(PassingCall{call}, site.askers & ~kSelectedCode) != 0)
    return false;
  upsets.let_pass(flag, (site.askers & kSelectedCode) != 0 ? CallFilter::kGuestPasses : 0);
  return true;
}

[[gnu::noinline]] void* prepare_repetition(CallSite& site) {
  Call& call = *site.call;
  site.settled_at = 0;
  if (site.tries_to_skip != 0) {
    --site.tries_to_skip;
    return call.real;
  }
  if (let_pass(site)) return call.real;
  Repetition repetition = repetition_at(site);
  if (Steps::offer(RepeatingCall{call, repetition}, site.askers) != 0) {
    site.upsets = nullptr;
    return call.real;
  }
  repetition.upsets = site.upsets;
  repetition.calm_at = *site.upsets;
  // With very many callers, the stubs' search only delays the hook.
  constexpr std::uint16_t kTriesSkipped = 20'000;
  if (!call.context().attachments.find<Repetitions>()->add(repetition)) site.tries_to_skip = kTriesSkipped;
  return call.real;
}

// A call that is settled twice with no upset between is likely to be so again.
template <StepSet among>
[[gnu::flatten, gnu::hot]] void* offer(CallSite& site, StepSet offered) {
  Call& call = *site.call;
  call.start_again();
  const StepSet left = Steps::offer(SettledCall{call}, offered & among);
  if (left != 0) return offer_as_routine<among>(site, left);
  return site.upsets != nullptr && std::exchange(site.settled_at, *site.upsets) == *site.upsets
             ? prepare_repetition(site)
             : call.real;
}

// For calls that are never settled: those that make and delete objects, and glGetError.
template <StepSet step>
[[gnu::flatten, gnu::hot]] void* offer_to_one(CallSite& site, StepSet offered) {
  Call& call = *site.call;
  call.start_again();
  constexpr StepSet kBoth = step | kSelectedCode;
  if ((offered & kSelectedCode) != 0 && !SelectedCode::on(SettledCall{call}))
    return offer_as_routine<kBoth>(site, offered);
  return routinely<step>(site, step);
}

void add_line(Draft& draft, CallSite& site, const Arming* after) {
  static constexpr std::uint64_t kNoUpsets = 0;
  Call& call = *site.call;
  Line& line = draft.lines.emplace_back();
  line.repetition = repetition_at(site);
  line.repetition.mode = Arming::kOnlyMode;
  line.repetition.upsets = &kNoUpsets;
  line.repetition.is_line = true;
  line.words = {call.frame.at(0), call.frame.at(1)};
  line.next_arming = after;
  line.counted_so_far = static_cast<std::uint16_t>(draft.counted.size());
  draft.is_spoilt = site.upsets == nullptr || after == nullptr || draft.lines.size() > Draft::kMostLines ||
                    Steps::offer(ScriptedCall{call, line}, site.askers) != 0;
  line.suspect_draws_so_far = draft.suspect_draws;
}

const Arming* arming_for_rerun() {
  return glstatewatch_arming->key == 0 ? nullptr
                                       : static_cast<const Plan*>(glstatewatch_arming)->in_rerun.get();
}

void* offer_for_script(CallSite& site, StepSet offered) {
  const Thread& thread = site.call->thread;
  Draft& draft = *Scripts::draft_of(thread);
  if (draft.lines.empty()) draft.first_arming = arming_for_rerun();
  const std::uint32_t changes = thread.changes;
  void* const next = offer<kEveryStep>(site, offered);
  // The call that ends the run is no line.
  const Arming* const arming = glstatewatch_arming;
  if (thread.changes != changes || arming == &kNothingArmed) {
    draft.is_spoilt = true;
    return next;
  }
  const Arming* const after = arming_for_rerun();
  unwatched([&] {
    if (!draft.is_spoilt) add_line(draft, site, after);
    // The rest of the run may take the shortcuts.
    if (draft.is_spoilt) thread.run->draft = nullptr;
  });
  if (!draft.is_spoilt) glstatewatch_arming = arming;
  return next;
}

// The usual companies of steps get code that has no tests for the others.
template <StepSet company, StepSet... others>
Offer offer_among(StepSet askers) {
  constexpr StepSet kAmong = company | kSelectedCode;
  if constexpr (sizeof...(others) != 0) {
    if ((askers & ~kAmong) != 0) return offer_among<others...>(askers);
  }
  return offer<kAmong>;
}

Offer offer_for(StepSet askers, Role role) {
  if ((askers & ~kSelectedCode) == kLifetimes && role != Role::bind) return offer_to_one<kLifetimes>;
  if ((askers & ~kSelectedCode) == kErrors && role == Role::get_error) return offer_to_one<kErrors>;
  if ((askers & Steps::set_of<Scripts>()) != 0) return offer_for_script;
  return offer_among<Steps::set_of<Markers>(), Steps::set_of<Inheritance>(), kLifetimes,
                     Steps::set_of<Recorder, ObjectLifetimes>(), Steps::set_of<Recorder, Conflicts>(),
                     Steps::set_of<UnrecordedChanges>(), Steps::set_of<Inheritance, Proof, Engines>(),
                     Steps::set_of<Inheritance, Proof, Recorder, Legacy>(), kEveryStep>(askers);
}

// Null unless every step that asks for the call may find it routine.
CallSite* add_site(const Invocation& invocation, std::uint32_t behaviour_and_route) {
  const Arming* arming = glstatewatch_arming;
  if (arming->key == 0 || call_sites == nullptr || !roomy_part.holds(&invocation.frame) ||
      !current_thread->stacks.is_tidy())
    return nullptr;
  const auto& plan = *static_cast<const Plan*>(arming);
  const StepSet askers = plan.askers_of(invocation);
  if ((askers & ~Steps::handlers_of<RoutineCall>()) != 0) return nullptr;
  const Behaviour& behaviour = invocation.behaviour;
  const bool asked_by_key = plan.askers[invocation.behaviour_number].by_key != 0;
  const bool has_two_keys =
      asked_by_key && behaviour.key_argument != kNoArgument && behaviour.key_argument != 0;
  CallSite& site = call_sites->place_for_new(invocation.frame, behaviour_and_route, plan);
  site.frame = &invocation.frame;
  site.plan = has_two_keys ? 1 : plan.key;  // Then it serves once.
  site.behaviour_and_route = behaviour_and_route;
  site.unloadings = unloadings.load(std::memory_order_relaxed);
  site.key = SiteKey::of(invocation.frame, invocation.behaviour_number, plan);
  site.askers = askers;
  site.offer = offer_for(askers, behaviour.role);
  site.upsets = nullptr;
  site.settled_at = site.tries_to_skip = 0;
  if (plan.repetition_mask != 0 && !has_two_keys) {
    const Upsets& upsets = current_thread->context->upsets;
    site.upsets = askers == kSelectedCode ? &upsets.of_runs : &upsets.of_state;
  }
  site.call.emplace(invocation, *current_thread).plan = plan.key;
  return &site;
}

[[gnu::cold, gnu::noinline]] void make_sites() {
  with_room([] { unwatched([] { call_sites = &data_of<CallSites>(*current_thread); }); });
}

[[gnu::noinline]] void* enter_new_site(CallFrame& frame, std::uint32_t behaviour_and_route, StepSet left) {
  const unsigned route = behaviour_and_route & 0xFFFFU;
  const auto number = static_cast<std::uint16_t>(behaviour_and_route >> 16U);
  const Behaviour& behaviour = kBehaviours[number];
  const bool is_marker = behaviour.role == Role::region_begin || behaviour.role == Role::region_end;
  void* real = glstatewatch_routes[route].load(std::memory_order_relaxed);
  if (is_in_shim(real)) [[unlikely]] {
    real = is_marker ? nullptr : resolve_export(route);
  }
  frame.result() = 0;
  if (glstatewatch_arming == &kNothingArmed || (real == nullptr && !is_marker)) return real;

  const Invocation invocation{kFunctions[route % kFunctionCount], behaviour, frame, real, number};
  if (CallSite* site = add_site(invocation, behaviour_and_route))
    return site->offer(*site, site->askers & left);
  if (call_sites == nullptr && glstatewatch_arming->key != 0) make_sites();
  return dispatch(invocation, left) ? nullptr : real;
}

[[gnu::noinline]] void* enter_at_second_place(CallFrame& frame, std::uint32_t behaviour_and_route,
                                              StepSet left) {
  const Arming& arming = *glstatewatch_arming;
  if (arming.key != 0) {
    CallSite& site = call_sites->second_place(frame, behaviour_and_route, static_cast<const Plan&>(arming));
    if (site.fits(frame, behaviour_and_route, arming)) return site.offer(site, site.askers & left);
  }
  return enter_new_site(frame, behaviour_and_route, left);
}

[[gnu::always_inline]] inline void* enter_known_site(CallFrame& frame, std::uint32_t behaviour_and_route,
                                                     StepSet left) {
  CallSites* const known = call_sites;
  if (known == nullptr) return enter_new_site(frame, behaviour_and_route, left);
  const Arming& arming = *glstatewatch_arming;
  CallSite& site = known->first_place(frame, behaviour_and_route, arming);
  if (!site.fits(frame, behaviour_and_route, arming)) [[unlikely]] {
    return enter_at_second_place(frame, behaviour_and_route, left);
  }
  return site.offer(site, site.askers & left);
}

[[gnu::flatten, gnu::noinline]] void* enter_site(CallFrame& frame, std::uint32_t behaviour_and_route,
                                                 StepSet left) {
  return enter_known_site(frame, behaviour_and_route, left);
}

void* real_of(std::uint32_t behaviour_and_route) {
  return glstatewatch_routes[behaviour_and_route & 0xFFFFU].load(std::memory_order_relaxed);
}

bool passes_as_hosts(std::uint32_t behaviour_and_route) {
  return glstatewatch_arming->filter.flags[behaviour_and_route >> 16U] == CallFilter::kHostPasses;
}

// Another library may define the markers too.
void* after_marker(std::uint32_t behaviour_and_route) {
  void* const real = real_of(behaviour_and_route);
  return is_in_shim(real) ? nullptr : real;
}

[[gnu::noinline, gnu::flatten, gnu::hot]] void* enter_at_begin_marker(CallFrame& frame,
                                                                      std::uint32_t behaviour_and_route) {
  return Reruns::begins_at_marker(frame) ? after_marker(behaviour_and_route)
                                         : enter_site(frame, behaviour_and_route, kEveryStep);
}

[[gnu::noinline, gnu::flatten, gnu::hot]] void* enter_between_selected_runs(
    CallFrame& frame, std::uint32_t behaviour_and_route) {
  if (Reruns::begins_in_selected_code(frame, behaviour_and_route)) return stub_of(behaviour_and_route);
  if (passes_as_hosts(behaviour_and_route) && !is_in_shim(real_of(behaviour_and_route)) &&
      SelectedCode::recognises_host(*current_thread, frame.return_slot()))
    return real_of(behaviour_and_route);
  return enter_site(frame, behaviour_and_route, kEveryStep);
}

[[gnu::noinline, gnu::flatten, gnu::hot]] void* enter_from_rerun(CallFrame& frame,
                                                                 std::uint32_t behaviour_and_route) {
  const Behaviour& behaviour = kBehaviours[behaviour_and_route >> 16U];
  const Reruns::Outcome outcome = Reruns::meet(frame, behaviour_and_route);
  if (outcome != Reruns::Outcome::ended) [[unlikely]] {
    // A run that was caught up with may let the call pass.
    return stub_of(behaviour_and_route);
  }
  if (behaviour.role == Role::region_end) return after_marker(behaviour_and_route);
  // The call is known to be the host's, and starts over unless it would pass as that.
  return passes_as_hosts(behaviour_and_route) ? real_of(behaviour_and_route) : stub_of(behaviour_and_route);
}

[[gnu::noinline]] void* enter_in_other_mode(CallFrame& frame, std::uint32_t behaviour_and_route) {
  glstatewatch_arming->mode_seen = glstatewatch_arming->mode;
  current_thread->run->modes.note_mode_of_stubs(glstatewatch_arming->mode);
  current_thread->catch_up_with_stubs();
  return enter_site(frame, behaviour_and_route, kEveryStep);
}

}  // namespace

[[gnu::flatten, gnu::hot]] void* enter_hook(CallFrame& frame, std::uint32_t behaviour_and_route) {
  if (glstatewatch_arming->is_for_rerun) return enter_from_rerun(frame, behaviour_and_route);
  if (glstatewatch_arming->mode != glstatewatch_arming->mode_seen)
    return enter_in_other_mode(frame, behaviour_and_route);
  if (glstatewatch_arming->begins_reruns == behaviour_and_route >> 16U)
    return enter_at_begin_marker(frame, behaviour_and_route);
  if (glstatewatch_arming->for_host != nullptr)
    return enter_between_selected_runs(frame, behaviour_and_route);
  return enter_known_site(frame, behaviour_and_route, kEveryStep);
}

void forget_sites() {
  if (CallSites* const known = std::exchange(call_sites, nullptr)) known->forget();
}

}  // namespace glstatewatch
