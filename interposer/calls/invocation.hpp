// One call of a wrapped function: its arguments, its result and the real function.
#pragma once

#include "calls/catalog.hpp"

namespace glstatewatch {

struct Invocation {
  [[nodiscard]] std::uintptr_t word(std::size_t position) const {
    return frame.argument(position, behaviour.floats);
  }
  [[nodiscard]] std::uint32_t number(std::size_t position) const {
    return static_cast<std::uint32_t>(word(position));
  }

  template <class Item>
  [[nodiscard]] Item* pointer(std::size_t position) const {
    return reinterpret_cast<Item*>(word(position));
  }

  [[nodiscard]] std::uintptr_t return_address() const { return *frame.return_slot(); }

  // Once the call is made.
  [[nodiscard]] std::uintptr_t result() const { return frame.result(); }

  // Gives the program this result. Before the call is made, it also keeps it from being made.
  void answer(std::uintptr_t value) {
    frame.result() = value;
    answered = true;
  }

  // The one way into the real function, for the program's call and for any repeat of it.
  [[nodiscard]] std::uintptr_t invoke() const { return frame.pass_to(real, function.parameter_slice.count); }

  const Function& function;
  const Behaviour& behaviour;
  CallFrame& frame;
  void* real;
  std::uint16_t behaviour_number;
  bool answered = false;
};

}  // namespace glstatewatch
