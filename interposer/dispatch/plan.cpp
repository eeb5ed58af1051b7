#include "dispatch/plan.hpp"

#include <memory>
#include <vector>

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
    if ((flag != 0 && flag != CallFilter::kByKey) || needs.if_hooked[number] ||
        needs.all_but_known_host_calls)
      plan.askers[number].always |= step;
  }
  for (std::size_t key = 0; key < plan.keys.size(); ++key)
    plan.keys[key] |= needs.filter.keys[key] != 0 ? step : 0;
}

[[gnu::cold, gnu::noinline]] const Plan& derive(Thread& thread, Plans& plans, std::uint64_t key) {
  if (plans.all.size() == kMostPlans) {
    plans = {};
    // Scripts and repetitions point to them.
    if (thread.context) thread.context->changes.note_all();
    if (thread.context) thread.context->upsets.note_any();
  }
  plans.index.insert(key, static_cast<std::uint32_t>(plans.all.size()));
  Plan& plan = *plans.all.emplace_back(std::make_unique<Plan>());
  plan.key = key;
  plan.key_of_steady_steps = Steps::needs_key<true>(thread);
  plan.inside_begin = thread.context ? &thread.context->began : kNothingArmed.inside_begin;
  if (thread.run != nullptr) {
    plan.repetitions = &data_of<Repetitions>(*thread.context);
    plan.repetition_mask = Repetitions::kMask;
  }
  bool tests_for_host = false;
  Steps::ask(thread, [&](StepSet step, const Needs& needs) {
    enter(plan, step, needs);
    tests_for_host = tests_for_host || needs.all_but_known_host_calls;
  });
  if (Scripts::draft_of(thread) != nullptr) {
    plan.in_rerun = std::make_unique<Arming>();
    plan.in_rerun->inside_begin = plan.inside_begin;
    plan.in_rerun->filter = plan.filter;
    plan.in_rerun->is_for_rerun = true;
  }
  if (tests_for_host) {
    plan.behind_host_test = plan;  // NOLINT(cppcoreguidelines-slicing)
    plan.for_host = &plan.behind_host_test;
    plan.filter.flags.fill(CallFilter::kUnlessHost);
  }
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
