#include "dispatch/plan.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include "calls/uses.hpp"

namespace glstatewatch {
namespace {

constexpr std::size_t kMostPlans = 512;

struct Plans {
  FlatIndex index;
  std::vector<std::unique_ptr<Plan>> all;
};

Plans& plans_of(Thread& thread) {
  return thread.context ? data_of<Plans>(*thread.context) : data_of<Plans>(thread);
}

void enter(Plan& plan, StepSet step, const Needs& needs) {
  plan.filter.add(needs.filter);
  for (std::size_t number = 0; number < kBehaviourCount; ++number) {
    const std::uint8_t flag = needs.filter.flags[number];
    if (flag == CallFilter::kByKey) plan.askers[number].by_key |= step;
    if ((flag != 0 && flag != CallFilter::kByKey) || needs.if_hooked[number])
      plan.askers[number].always |= step;
  }
  for (std::size_t key = 0; key < plan.keys.size(); ++key)
    plan.keys[key] |= needs.filter.keys[key] != 0 ? step : 0;
}

// Gives each step a bit, so that one's keys catch no call for another. Past five, they share the last.
void separate_keys(Plan& plan) {
  StepSet users = 0;
  for (const Plan::Askers& each : plan.askers) users |= each.by_key;
  const auto bits_of = [&](StepSet steps) {
    unsigned bits = 0;
    for (steps &= users; steps != 0; steps &= steps - 1) {
      const int before = std::popcount(users & (steps ^ (steps - 1))) - 1;
      bits |= CallFilter::kFirstKeyBit << std::min(before, 4);
    }
    return static_cast<std::uint8_t>(bits);
  };
  for (std::size_t key = 0; key < plan.keys.size(); ++key) plan.filter.keys[key] = bits_of(plan.keys[key]);
  for (std::size_t number = 0; number < kBehaviourCount; ++number) {
    std::uint8_t& flag = plan.filter.flags[number];
    if (flag == CallFilter::kByKey) {
      flag = bits_of(plan.askers[number].by_key);
    } else if (flag != 0 && flag != CallFilter::kBySite) {
      flag = CallFilter::kAlways;
    }
  }
}

// The stubs of glBegin and glEnd have more to do than pass.
bool is_unwanted(const Plan& plan, std::size_t number) {
  const Role role = kBehaviours[number].role;
  return plan.filter.flags[number] == 0 && role != Role::begin && role != Role::end;
}

void add_host_test(Plan& plan) {
  plan.behind_host_test = plan;  // NOLINT(cppcoreguidelines-slicing)
  plan.for_host = &plan.behind_host_test;
  for (std::size_t number = 0; number < kBehaviourCount; ++number) {
    const bool passes = is_unwanted(plan, number);
    if (passes && is_inert(kBehaviours[number])) continue;
    plan.filter.flags[number] = passes ? CallFilter::kHostPasses : CallFilter::kHostGoesOn;
  }
}

void add_guest_test(Plan& plan, bool may_pass) {
  for (std::size_t number = 0; number < kBehaviourCount; ++number) {
    if (!is_inert(kBehaviours[number]))
      plan.filter.flags[number] =
          may_pass && is_unwanted(plan, number) ? CallFilter::kGuestPasses : CallFilter::kAlways;
  }
}

[[gnu::cold, gnu::noinline]] const Plan& derive(Thread& thread, Plans& plans, std::uint64_t key) {
  if (plans.all.size() == kMostPlans) {
    // Scripts, repetitions and upsets point to them.
    Scripts::outdate_all(thread);
    if (thread.context) {
      thread.context->changes.note_all();
      thread.context->upsets.note_any();
    }
    plans = {};
  }
  plans.index.insert(key, static_cast<std::uint32_t>(plans.all.size()));
  Plan& plan = *plans.all.emplace_back(std::make_unique<Plan>());
  plan.key = plan.mode = plan.mode_seen = key;
  plan.key_of_steady_steps = Steps::needs_key<true>(thread);
  plan.inside_begin = thread.context ? &thread.context->began : kNothingArmed.inside_begin;
  if (thread.run != nullptr) {
    plan.repetitions = &data_of<Repetitions>(*thread.context);
    plan.repetition_mask = Repetitions::kMask;
  }
  bool tests_for_host = false;
  bool tests_for_guest = false;
  Steps::ask(thread, [&](StepSet step, const Needs& needs) {
    enter(plan, step, needs);
    tests_for_host = tests_for_host || needs.all_but_known_host_calls;
    tests_for_guest = tests_for_guest || needs.all_but_known_guest_calls;
  });
  separate_keys(plan);
  if (tests_for_guest) add_guest_test(plan, Scripts::draft_of(thread) == nullptr);
  static const auto kBeginMarker = static_cast<std::uint16_t>(
      std::ranges::find(kBehaviours, Role::region_begin, &Behaviour::role) - kBehaviours.begin());
  if (plan.askers[kBeginMarker].always == Steps::set_of<Markers>()) plan.begins_reruns = kBeginMarker;
  if (Scripts::draft_of(thread) != nullptr) {
    plan.in_rerun = std::make_unique<Arming>();
    plan.in_rerun->inside_begin = plan.inside_begin;
    plan.in_rerun->filter = plan.filter;
    std::ranges::replace(plan.in_rerun->filter.flags, CallFilter::kAlways, CallFilter::kLine);
    plan.in_rerun->is_for_rerun = true;
  }
  if (tests_for_host) add_host_test(plan);
  return plan;
}

}  // namespace

[[gnu::noinline]] const Plan& plan_for(Thread& thread, std::uint64_t key) {
  Plans& plans = plans_of(thread);
  const std::uint32_t position = plans.index.find(key);
  return position != FlatIndex::kAbsent ? *plans.all[position] : derive(thread, plans, key);
}

// A new plan is derived under the whole key, since another thread may have changed a steady one.
[[gnu::noinline]] const Plan& Planner::find_next(const Plan& last, Thread& thread, std::uint64_t key) {
  const Plans& plans = plans_of(thread);
  const std::uint32_t position = plans.index.find(key);
  if (position == FlatIndex::kAbsent) return Planner(thread, &kEverythingArmed).plan();
  last.next = plans.all[position].get();
  return *last.next;
}

}  // namespace glstatewatch
