// Calls a list of steps, resolved at compile time. A step is a struct with any of these static members:
//
//   void on(const Event&)               for each event of runs/events.hpp that it handles
//   void ask(Thread&, Needs&)           the calls that it needs to see now
//   std::uint64_t needs_key(Thread&)    equal keys mean that `ask` gives the same answer
//   std::uint64_t situation_key(Thread&)  added to that, equal keys mean that a script is still right
//   bool kSteady                        no routine call changes its key, unless runs are not plain
//   bool kWithoutContext                it is asked even while no usable context is current
//
// An answer is remembered. Beside the key it may depend on the options, the context's version, and whether
// the thread has a party, an innermost run and a current run.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runs/events.hpp"

namespace glstatewatch {

// A bit for each step that asks for calls.
using StepSet = std::uint32_t;

template <class Step, class Event>
concept Handles = requires(const Event& event) { Step::on(event); };

template <class Step>
concept Asks = requires { &Step::ask; };

template <class Step>
concept HasKey = requires { &Step::needs_key; };

template <class Step>
concept HasSituation = requires { &Step::situation_key; };

template <class Step>
concept WorksWithoutContext = Step::kWithoutContext;

template <class Step>
concept IsSteady = Step::kSteady;

template <class... Step>
class StepList {
 public:
  template <class Event>
  static void tell(const Event& event) {
    (tell_one<Step>(event), ...);
  }

  // For events about a call. Returns the steps that want to follow it.
  template <class Event>
  [[gnu::always_inline]] static StepSet tell(const Event& event, StepSet askers) {
    StepSet followers = 0;
    (tell_if_asked<Step>(event, askers, followers), ...);
    return followers;
  }

  // Returns the steps that have not dealt with the call.
  template <class Event>
  [[gnu::always_inline]] static StepSet offer(const Event& event, StepSet askers) {
    static_cast<void>((offer_if_asked<Step>(event, askers) && ...));
    return askers;
  }

  template <class Event>
  static constexpr StepSet handlers_of() {
    return ((Handles<Step, Event> ? bit_of<Step>() : 0) | ...);
  }

  // Calls `take(step, needs)` with each step's answer.
  template <class Take>
  static void ask(Thread& thread, Take take) {
    (ask_one<Step>(thread, take), ...);
  }

  // The whole key is the sum of that of the steady steps and that of the others.
  template <bool steady>
  [[gnu::always_inline]] static std::uint64_t needs_key(Thread& thread) {
    const std::uint64_t always = (key_of<Step, true, steady>(thread) + ...);
    return has_gl(thread) ? always + (key_of<Step, false, steady>(thread) + ...) : always;
  }

  // `key` is the plan's. For a thread with a usable context.
  [[gnu::always_inline]] static std::uint64_t situation(Thread& thread, std::uint64_t key) {
    return key + (situation_of<Step>(thread) + ...);
  }

  template <class... Some>
  static constexpr StepSet set_of() {
    return (bit_of<Some>() | ...);
  }

 private:
  static_assert((Asks<Step> + ...) <= 8 * sizeof(StepSet));

  template <class One>
  static constexpr StepSet bit_of() {
    unsigned before = 0;
    static_cast<void>(((std::is_same_v<Step, One> || (before += Asks<Step>, false)) || ...));
    return StepSet{1} << before;
  }

  static bool has_gl(const Thread& thread) { return thread.context && thread.context->has_gl; }

  template <class One, class Event>
  static void tell_one(const Event& event) {
    if constexpr (Handles<One, Event>) One::on(event);
  }

  template <class One, class Event>
  [[gnu::always_inline]] static void tell_if_asked(const Event& event, StepSet askers, StepSet& followers) {
    if constexpr (Handles<One, Event>) {
      static_assert(Asks<One>, "a step gets only the calls that it asks for");
      constexpr StepSet kBit = bit_of<One>();
      if ((askers & kBit) == 0) return;
      if constexpr (std::is_void_v<decltype(One::on(event))>) {
        One::on(event);
      } else if (One::on(event) == Follow::yes) {
        followers |= kBit;
      }
    }
  }

  // All that ask handle RoutineCall, or there would be no offer.
  template <class One, class Event>
  [[gnu::always_inline]] static bool offer_if_asked(const Event& event, StepSet& askers) {
    if constexpr (Handles<One, RoutineCall>) {
      constexpr StepSet kBit = bit_of<One>();
      if ((askers & kBit) == 0) return true;
      if constexpr (Handles<One, Event>) {
        if (One::on(event)) return (askers &= ~kBit) != 0;
      }
      return false;
    }
    return true;
  }

  template <class One, class Take>
  static void ask_one(Thread& thread, Take& take) {
    if constexpr (Asks<One>) {
      if (!WorksWithoutContext<One> && !has_gl(thread)) return;
      Needs needs;
      One::ask(thread, needs);
      take(bit_of<One>(), needs);
    }
  }

  // A key is a sum of products, since its terms need not wait for each other.
  template <class One>
  static constexpr std::uint64_t kFactor = mix(mix(1, bit_of<One>()), 1) | 1U;

  template <class One, bool without_context, bool steady>
  [[gnu::always_inline]] static std::uint64_t key_of(Thread& thread) {
    if constexpr (HasKey<One> && WorksWithoutContext<One> == without_context && IsSteady<One> == steady) {
      return kFactor<One> * One::needs_key(thread);
    } else {
      return 0;
    }
  }

  template <class One>
  [[gnu::always_inline]] static std::uint64_t situation_of(Thread& thread) {
    if constexpr (HasSituation<One>) {
      return kFactor<One> * One::situation_key(thread);
    } else {
      return 0;
    }
  }
};

}  // namespace glstatewatch
