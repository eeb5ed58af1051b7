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

  // After that was true. The same goes for later calls in this mode, until an upset.
  void note_mode(Call& call);
  [[nodiscard]] bool has_mode(const Call& call) const {
    const std::uint64_t key = key_of(call);
    return modes_[key % modes_.size()] == key;
  }

  void note_edited_program() { ++edits_; }

 private:
  static std::uint64_t key_of(const Call& call) {
    return mix(mix(call.thread.run->modes.now(), call.context().upsets.of_state), call.behaviour_number);
  }

  std::uint64_t stretch_ = 0;
  std::uint64_t edits_ = 0;
  std::uint64_t state_ = 0;  // Of the call that is being searched, or 0.
  std::uint32_t searches_ = 0;
  std::uint32_t added_ = 0;
  std::uint32_t passed_ = 0;
  FlatIndex searched_;
  std::array<std::uint64_t, 256> modes_{};
};

}  // namespace glstatewatch
