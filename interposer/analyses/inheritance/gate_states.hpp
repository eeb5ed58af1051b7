// The states of the gates under which a run's calls have been searched. What a run writes is its own, so a
// call that finds the gates as an earlier one did can inherit nothing new.
#pragma once

#include "analyses/reading/gates.hpp"

namespace glstatewatch {

class GateStates {
 public:
  // Tells the state that the call finds from all others in its stretch. 0 for a run's first calls, which are
  // not worth the getters.
  std::uint64_t now(Call& call, Gates::Inputs& inputs);

  [[nodiscard]] bool has(std::uint64_t state) const { return searched_.find(state) != FlatIndex::kAbsent; }
  void add(std::uint64_t state);

  void note_edited_program(std::uint64_t stretch) { edited_in_ = stretch; }

 private:
  std::uint64_t stretch_ = 0;
  std::uint64_t edited_in_ = 0;
  std::uint32_t calls_ = 0;
  std::uint32_t added_ = 0;
  FlatIndex searched_;
};

}  // namespace glstatewatch
