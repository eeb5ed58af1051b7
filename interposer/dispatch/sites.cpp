#include "dispatch/sites.hpp"

#include "calls/routes.hpp"
#include "dispatch/dispatch.hpp"
#include "dispatch/plan.hpp"
#include "platform/definitions.hpp"

namespace glstatewatch {
namespace {

constexpr StepSet kEveryStep = ~StepSet{0};
constexpr std::uint64_t kNoUpsets = 0;

struct alignas(64) CallSite {
  const CallFrame* frame = nullptr;
  std::uint64_t plan = 0;  // Its key.
  std::uint32_t behaviour_and_route = 0;
  std::uint32_t unloadings = 0;
  // The argument that decides which steps ask for the call and what it sets.
  std::uint32_t key = 0;
  std::uint32_t key_mask = 0;
  std::uint8_t key_place = 0;
  StepSet askers = 0;

  // The repetition holds while that count of upsets is `calm_at`.
  const std::uint64_t* upsets = &kNoUpsets;
  std::uint64_t calm_at = UINT64_MAX;
  Repetition repetition;
  std::uint8_t calls_until_repetition = 0;

  std::optional<Call> call;
};

struct CallSites {
  static constexpr unsigned kBits = 10;

  CallSite& at(const CallFrame& frame, std::uint32_t behaviour_and_route, const Arming* plan) {
    constexpr std::uint64_t kSpread = 0x9E3779B97F4A7C15U;
    const std::uint64_t place = *frame.return_slot() + (reinterpret_cast<std::uintptr_t>(&frame) << 16U);
    return sites[((place + reinterpret_cast<std::uintptr_t>(plan) + behaviour_and_route) * kSpread) >>
                 (64 - kBits)];
  }

  std::array<CallSite, std::size_t{1} << kBits> sites;
};

constinit thread_local CallSites* call_sites = nullptr;

void* enter_site(CallFrame& frame, std::uint32_t behaviour_and_route, StepSet left);

// Where a run has begun or ended with the call, others than before may ask for it.
[[gnu::noinline]] void* go_on(CallSite& site, StepSet left, bool has_new_plan) {
  const Invocation invocation = *site.call;  // NOLINT(cppcoreguidelines-slicing)
  if (!has_new_plan) return dispatch(invocation, left) ? nullptr : invocation.real;
  const StepSet others = ~Steps::set_of<SelectedCode>();
  if ((static_cast<const Plan*>(glstatewatch_arming)->askers_of(invocation) & others) == 0)
    return invocation.real;
  return enter_site(invocation.frame, site.behaviour_and_route, others);
}

[[gnu::noinline]] void* offer_as_routine(CallSite& site, StepSet left) {
  Call& call = *site.call;
  Thread& thread = call.thread;
  ++thread.upsets.of_state;
  if ((left & Steps::set_of<SelectedCode>()) != 0) ++thread.upsets.of_runs;
  const Arming* arming = std::exchange(glstatewatch_arming, &kNothingArmed);
  const int program_errno = *thread.errno_at;
  const std::uint32_t changes = thread.changes;
  const Party party = call.party;
  try {
    left = Steps::offer(RoutineCall{call}, left);
    if (call.keys_changed != KeysChanged::none)
      arming = Planner::plan_after(static_cast<const Plan*>(arming), thread, call.keys_changed);
  } catch (const std::exception& problem) {
    give_up(problem.what());
    arming = &kNothingArmed;  // The program goes on unwatched.
    left = 0;
  }
  void* const next = call.answered ? nullptr : call.real;
  call.finish(party);
  *thread.errno_at = program_errno;
  glstatewatch_arming = arming;
  return left == 0 ? next : go_on(site, left, thread.changes != changes);
}

// It costs about as much as a call, so where it does not pay it is tried only now and then.
[[gnu::noinline]] void* prepare_repetition(CallSite& site) {
  constexpr std::uint8_t kCallsBetweenTries = 13;  // A prime, which falls in step with no loop.
  Call& call = *site.call;
  site.calm_at = UINT64_MAX;
  site.calls_until_repetition = UINT8_MAX;
  if (call.thread.run == nullptr) return call.real;
  bool& began = call.context().began;
  site.repetition = {};
  site.repetition.began = &began;
  site.repetition.began_before = site.repetition.began_after = began;
  if (Steps::offer(RepeatingCall{call, site.repetition}, site.askers) != 0) return call.real;
  const Upsets& upsets = call.thread.upsets;
  site.upsets = site.askers == Steps::set_of<SelectedCode>() ? &upsets.of_runs : &upsets.of_state;
  site.calm_at = *site.upsets;
  site.calls_until_repetition = kCallsBetweenTries;
  return call.real;
}

[[gnu::flatten, gnu::noinline]] void* offer(CallSite& site, StepSet offered) {
  Call& call = *site.call;
  call.start_again();
  const StepSet left = Steps::offer(SettledCall{call}, offered);
  if (left != 0) return offer_as_routine(site, left);
  return offered == site.askers && --site.calls_until_repetition == 0 ? prepare_repetition(site) : call.real;
}

[[gnu::flatten, gnu::noinline]] void* repeat(CallSite& site, const CallFrame& frame) {
  if (!site.repetition.deal_with(frame, site.call->function)) return offer(site, site.askers);
  site.calls_until_repetition = 1;
  return site.call->real;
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
  const std::uint8_t position = behaviour.key_argument == kNoArgument ? 0 : behaviour.key_argument;
  CallSite& site = call_sites->at(invocation.frame, behaviour_and_route, &plan);
  site.calm_at = UINT64_MAX;
  site.calls_until_repetition = 2;
  site.frame = &invocation.frame;
  site.plan = asked_by_key && position != 0 ? 1 : plan.key;  // Two arguments decide, so it serves once.
  site.behaviour_and_route = behaviour_and_route;
  site.unloadings = unloadings.load(std::memory_order_relaxed);
  site.key = invocation.number(position);
  site.key_mask = asked_by_key || behaviour.key_argument != kNoArgument ? UINT32_MAX : 0;
  site.key_place = CallFrame::place_of(position, behaviour.floats);
  site.askers = askers;
  site.call.emplace(invocation, *current_thread);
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
  if (CallSite* site = add_site(invocation, behaviour_and_route)) return offer(*site, site->askers & left);
  if (call_sites == nullptr && glstatewatch_arming->key != 0) make_sites();
  return dispatch(invocation, left) ? nullptr : real;
}

[[gnu::always_inline]] inline void* enter_known_site(CallFrame& frame, std::uint32_t behaviour_and_route,
                                                     StepSet left) {
  CallSites* const known = call_sites;
  if (known == nullptr) return enter_new_site(frame, behaviour_and_route, left);
  const Arming* const arming = glstatewatch_arming;
  CallSite& site = known->at(frame, behaviour_and_route, arming);
  if (site.frame != &frame || site.behaviour_and_route != behaviour_and_route || site.plan != arming->key ||
      site.unloadings != unloadings.load(std::memory_order_relaxed) ||
      ((static_cast<std::uint32_t>(frame.at(site.key_place)) ^ site.key) & site.key_mask) != 0) [[unlikely]] {
    return enter_new_site(frame, behaviour_and_route, left);
  }
  if (*site.upsets == site.calm_at) return repeat(site, frame);
  return offer(site, site.askers & left);
}

[[gnu::flatten, gnu::noinline]] void* enter_site(CallFrame& frame, std::uint32_t behaviour_and_route,
                                                 StepSet left) {
  return enter_known_site(frame, behaviour_and_route, left);
}

}  // namespace

[[gnu::flatten]] void* enter_hook(CallFrame& frame, std::uint32_t behaviour_and_route) {
  return enter_known_site(frame, behaviour_and_route, kEveryStep);
}

void forget_sites() {
  CallSites* const known = std::exchange(call_sites, nullptr);
  if (known == nullptr) return;
  for (CallSite& site : known->sites) site.frame = nullptr;
}

}  // namespace glstatewatch
