// In a loop, a settled call comes again and again from one place, and needs the same few things each time.
#pragma once

#include "contexts/objects.hpp"
#include "runs/repeats.hpp"

namespace glstatewatch {

// Counts what may make a thread's settled calls need more than they did.
struct Upsets {
  void note_any() {
    ++of_state;
    ++of_runs;
  }

  std::uint64_t of_state = 1;  // Any call that was not settled, or that outdated something known.
  std::uint64_t of_runs = 1;   // Those of them after which a stack may belong to another run.
};

// All that the steps need of such a call until the next upset. Each fills in its part.
struct Repetition {
  // False, with nothing done, if the call must be offered to the steps.
  [[gnu::always_inline]] bool deal_with(const CallFrame& frame, const Function& function) const {
    if (*began != began_before || static_cast<std::uint32_t>(frame.at(0)) > highest_first_argument ||
        (stack != nullptr && !stack->is_in_place()))
      return false;
    if (objects != nullptr) {
      const auto name = static_cast<std::uint32_t>(frame.at(1));
      if (name != 0 && !objects->is_surely_alive(bound_type, name)) return false;
    }
    *began = began_after;
    if (repeats != nullptr) repeats->add(frame, function, signature, *stack);
    return true;
  }

  bool* began = nullptr;  // The context's.
  bool began_before = false;
  bool began_after = false;
  ObjectType bound_type = ObjectType::none;
  std::uint32_t highest_first_argument = UINT32_MAX;
  const Stack* stack = nullptr;    // Null if any will do.
  ObjectTable* objects = nullptr;  // For a bind, which may also create its object.
  Repeats* repeats = nullptr;      // For a write.
  Signature signature;
};

}  // namespace glstatewatch
