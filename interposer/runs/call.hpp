// The program's call that a hook is looking at.
#pragma once

#include <bit>
#include <cerrno>
#include <utility>

#include "runs/thread.hpp"

namespace glstatewatch {

struct Outcome {
  int program_errno;
  bool answered;  // The real function must not be called, or not again.
  bool in_driver;
};

struct Call {
  [[nodiscard]] std::uint32_t number(std::size_t slot) const {
    return static_cast<std::uint32_t>(frame.words[slot]);
  }

  template <class Item>
  [[nodiscard]] Item* pointer(std::size_t slot) const {
    return reinterpret_cast<Item*>(frame.words[slot]);
  }

  KnownStack& stack() {
    if (known_stack == nullptr) known_stack = &thread.stacks.find(frame.return_slot());
    return *known_stack;
  }

  // Past the arguments it copies some of the caller's own stack, which is harmless.
  [[gnu::no_sanitize_address]] void copy_frame(CallRecord& record) const {
    if (behaviour.few_arguments) {
      __builtin_memcpy(&record.words, &frame.words, 6 * sizeof(std::uintptr_t));
    } else {
      __builtin_memcpy(&record.words, &frame.words, sizeof record.words);
    }
  }

  const CallRef& record() {
    if (!recorded) {
      CallRecord& fresh = thread.calls.take();
      fresh.function = &function;
      fresh.stack = &stack();
      copy_frame(fresh);
      recorded = CallRef(&fresh);
    }
    return recorded;
  }

  // Makes the call now, to see its result. It passes every register and the first words of the stack.
  std::uintptr_t forward() {
    errno = outcome.program_errno;
    outcome.answered = outcome.in_driver = true;
    frame.result() = call_with_slots(std::index_sequence<0, 1, 2, 3, 4, 5, 16, 17, 18, 19>(),
                                     std::index_sequence<6, 7, 8, 9, 10, 11, 12, 13>());
    outcome.in_driver = false;
    outcome.program_errno = errno;
    return frame.result();
  }

  template <std::size_t... integers, std::size_t... floats>
  [[nodiscard, gnu::no_sanitize_address]] std::uintptr_t call_with_slots(
      std::index_sequence<integers...> /*unused*/, std::index_sequence<floats...> /*unused*/) const {
    using Real = std::uintptr_t (*)(decltype(integers)..., decltype(floats + 0.0)...);
    return reinterpret_cast<Real>(real)(frame.words[integers]...,
                                        std::bit_cast<double>(frame.words[floats])...);
  }

  void answer(std::uintptr_t result) {
    frame.result() = result;
    outcome.answered = true;
  }

  Thread& thread;
  const Function& function;
  const Behaviour& behaviour;
  std::uint16_t behaviour_number;
  CallFrame& frame;
  void* real;
  Outcome& outcome;
  KnownStack* known_stack = nullptr;
  CallRef recorded{};
};

}  // namespace glstatewatch
