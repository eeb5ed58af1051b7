// The program's call that a hook is looking at.
#pragma once

#include <cerrno>

#include "watch/thread.hpp"

namespace glstatewatch {

struct Outcome {
  int program_errno;
  bool answered;  // The real function must not be called, or not again.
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

  const CallRef& record() {
    if (!recorded) {
      CallRecord& fresh = thread.calls.take();
      fresh.function = &function;
      fresh.stack = &stack();
      const auto parameters = function.parameters();
      for (std::size_t i = 0; i < std::min(parameters.size(), fresh.arguments.size()); ++i) {
        fresh.arguments[i] = frame.words[parameters[i].slot];
      }
      recorded = CallRef(&fresh);
    }
    return recorded;
  }

  // Makes the call now, to see its result. For functions whose arguments fit the integer registers.
  std::uintptr_t forward() {
    using Arg = std::uintptr_t;
    const auto& words = frame.words;
    errno = outcome.program_errno;
    outcome.answered = true;
    frame.result() = reinterpret_cast<Arg (*)(Arg, Arg, Arg, Arg, Arg, Arg)>(real)(
        words[0], words[1], words[2], words[3], words[4], words[5]);
    outcome.program_errno = errno;
    return frame.result();
  }

  void answer(std::uintptr_t result) {
    frame.result() = result;
    outcome.answered = true;
  }

  Thread& thread;
  const Function& function;
  const Behaviour& behaviour;
  CallFrame& frame;
  void* real;
  Outcome& outcome;
  KnownStack* known_stack = nullptr;
  CallRef recorded{};
};

}  // namespace glstatewatch
