// Counts what may make the settled calls in a context need more than they did.
#pragma once

#include <array>
#include <cstdint>

#include "platform/arming.hpp"

namespace glstatewatch {

class Upsets {
 public:
  void note_of_state() {
    ++of_state;
    note_turn();
  }

  // What passes does so in one mode only.
  void note_turn() {
    while (passing_count_ != 0) *passing_[--passing_count_] = CallFilter::kAlways;
  }
  void note_turns_in_stubs() { stubs_turn_at_ = of_state; }

  void note_any() {
    note_of_state();
    ++of_runs;
  }

  [[nodiscard]] bool may_let_pass() const {
    return passing_count_ != passing_.size() && stubs_turn_at_ != of_state;
  }

  // Lowers an Arming's flag until the next upset.
  void let_pass(std::uint8_t& flag, std::uint8_t lower) {
    flag = lower;
    passing_[passing_count_++] = &flag;
  }

  std::uint64_t of_state = 1;  // Any call that was not settled, or that outdated something known.
  std::uint64_t of_runs = 1;   // Those of them after which a stack may belong to another run.

 private:
  std::uint64_t stubs_turn_at_ = 0;
  std::size_t passing_count_ = 0;
  std::array<std::uint8_t*, 16> passing_{};
};

}  // namespace glstatewatch
