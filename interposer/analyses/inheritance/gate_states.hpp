// The states of the gates under which a run's calls have been searched. What a run writes is its own, so a
// call that finds the gates as an earlier one did can inherit nothing new.
#pragma once

#include "runs/call.hpp"

namespace glstatewatch {

class GateStates {
 public:
  // For a call before which a gate may have changed. If false, `note_search` must follow.
  bool is_searched(Call& call);
  void note_search(bool has_asked_gates);

  void note_edited_program() { ++edits_; }

 private:
  std::uint64_t stretch_ = 0;
  std::uint64_t edits_ = 0;
  std::uint64_t state_ = 0;  // Of the call that is being searched, or 0.
  std::uint32_t searches_ = 0;
  std::uint32_t added_ = 0;
  std::uint32_t passed_ = 0;
  FlatIndex searched_;
};

}  // namespace glstatewatch
