// Which calls are hooked and which steps get each, derived from what the steps ask for.
#pragma once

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

  std::uint64_t key = 0;
  std::uint64_t key_of_touch_handlers = 0;
  std::array<Askers, kBehaviourCount> askers{};
  std::array<StepSet, 256> keys{};
  Arming behind_host_test;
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

  [[gnu::noinline]] const Plan& plan_again() {
    const std::uint64_t key = key_now();
    if (std::exchange(key_, key) != key || plan_ == nullptr) plan_ = &plan_for(thread_, key);
    return *plan_;
  }

  // The same after a call that has only touched a setting, as most in a run do. Few keys can have changed.
  [[gnu::always_inline]] const Plan& plan_after_touch() {
    const std::uint64_t change =
        Steps::key_of_handlers<SettingTouched>(thread_) - plan_->key_of_touch_handlers;
    return change == 0 ? *plan_ : plan_again();
  }

 private:
  [[nodiscard, gnu::always_inline]] std::uint64_t key_now() const {
    const unsigned runs = (thread_.depth != 0 ? 1U : 0U) | (thread_.innermost != nullptr ? 2U : 0U) |
                          (thread_.run != nullptr ? 4U : 0U);
    const std::uint64_t context = thread_.context ? thread_.context->id : 0;
    return Steps::needs_key(thread_) + ((context << 3U) | runs);
  }

  Thread& thread_;
  const Plan* plan_ = nullptr;
  std::uint64_t key_ = 0;
};

}  // namespace glstatewatch
