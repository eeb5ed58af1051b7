// Which calls are hooked and which steps get each, derived from what the steps ask for.
#pragma once

#include <memory>

#include "dispatch/steps.hpp"

namespace glstatewatch {

// The stubs read it as the thread's Arming.
struct Plan : Arming {
  struct Askers {
    StepSet always = 0;
    StepSet by_key = 0;
  };

  [[nodiscard]] StepSet askers_of(const Invocation& call) const {
    const Askers& these = askers[call.behaviour_number];
    return these.by_key == 0 ? these.always : these.always | (these.by_key & keys[call.number(0) & 0xFFU]);
  }

  std::uint64_t key_of_steady_steps = 0;
  mutable const Plan* next = this;  // The last that followed it after a routine call.
  std::array<Askers, kBehaviourCount> askers{};
  std::array<StepSet, 256> keys{};
  Arming behind_host_test;
  std::unique_ptr<Arming> in_rerun;  // Only for a run whose script is being written.
};

// A program goes through the same few plans frame after frame, so they are kept with the context.
const Plan& plan_for(Thread& thread, std::uint64_t key);

// For the length of one hook.
class Planner {
 public:
  Planner(Thread& thread, const Arming* armed_with) : thread_(thread) {
    if (armed_with == &kEverythingArmed) {
      plan_again();
    } else {
      plan_ = static_cast<const Plan*>(armed_with);
      key_ = plan_->key;
    }
  }

  // Valid until a step has run, since that may end its context.
  [[nodiscard]] const Plan& plan() const { return *plan_; }

  [[gnu::noinline, gnu::flatten]] const Plan& plan_again() {
    const std::uint64_t key = Steps::needs_key<true>(thread_) + unsteady_key(thread_);
    if (std::exchange(key_, key) != key || plan_ == nullptr) plan_ = &plan_for(thread_, key);
    return *plan_;
  }

  // After a routine call, which leaves the context as it is.
  [[gnu::noinline, gnu::flatten]] static const Plan* plan_after(const Plan* last, Thread& thread,
                                                                KeysChanged changed) {
    if (changed == KeysChanged::any) return &Planner(thread, &kEverythingArmed).plan();
    const std::uint64_t key = last->key_of_steady_steps + unsteady_key(thread);
    if (key == last->key) return last;
    return key == last->next->key ? last->next : &find_next(*last, thread, key);
  }

 private:
  static const Plan& find_next(const Plan& last, Thread& thread, std::uint64_t key);

  [[nodiscard, gnu::always_inline]] static std::uint64_t unsteady_key(Thread& thread) {
    const unsigned runs = (thread.depth != 0 ? 1U : 0U) | (thread.innermost != nullptr ? 2U : 0U) |
                          (thread.run != nullptr ? 4U : 0U);
    const std::uint64_t context = thread.context ? thread.context->id : 0;
    // No plan has the key 0.
    return Steps::needs_key<false>(thread) + ((context << 4U) | 8U | runs);
  }

  Thread& thread_;
  const Plan* plan_ = nullptr;
  std::uint64_t key_ = 0;
};

}  // namespace glstatewatch
