// One call of a wrapped function: its arguments, its result and the real function.
#pragma once

#include <bit>
#include <cerrno>
#include <utility>

#include "calls/catalog.hpp"

namespace glstatewatch {

struct Invocation {
  [[nodiscard]] std::uintptr_t word(std::size_t slot) const { return frame.words[slot]; }
  [[nodiscard]] std::uint32_t number(std::size_t slot) const {
    return static_cast<std::uint32_t>(word(slot));
  }

  template <class Item>
  [[nodiscard]] Item* pointer(std::size_t slot) const {
    return reinterpret_cast<Item*>(word(slot));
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
  [[nodiscard]] std::uintptr_t invoke() const {
    return call_with_slots(std::index_sequence<0, 1, 2, 3, 4, 5, 16, 17, 18, 19>(),
                           std::index_sequence<6, 7, 8, 9, 10, 11, 12, 13>());
  }

  template <std::size_t... integers, std::size_t... floats>
  [[nodiscard, gnu::no_sanitize_address]] std::uintptr_t call_with_slots(
      std::index_sequence<integers...> /*unused*/, std::index_sequence<floats...> /*unused*/) const {
    using Real = std::uintptr_t (*)(decltype(integers)..., decltype(floats + 0.0)...);
    return reinterpret_cast<Real>(real)(frame.words[integers]...,
                                        std::bit_cast<double>(frame.words[floats])...);
  }

  const Function& function;
  const Behaviour& behaviour;
  CallFrame& frame;
  void* real;
  std::uint16_t behaviour_number;
  bool answered = false;
};

}  // namespace glstatewatch
