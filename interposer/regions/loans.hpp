// A marked run may lend its context to another thread. What that thread does there is recorded in a run of
// its own, which the lender takes in before it is judged.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Loans {
  static constexpr bool kWithoutContext = true;
  static constexpr bool kSteady = true;

  static std::uint64_t needs_key(Thread& thread) {
    return is_borrowing(thread) && has_lapsed(*thread.top) ? 1 : 0;
  }
  static void ask(Thread& thread, Needs& needs);
  static void on(const CallArrives& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
  static void on(const LoanEnded& event);
  static void on(const RunEnding& event);
  static void on(const RunCutShort& event);

  static bool is_borrowing(const Thread& thread) {
    return thread.top != nullptr && thread.top->opener == Opener::loan;
  }

  // Whether the lender's run has ended meanwhile.
  static bool has_lapsed(Run& loan);
};

}  // namespace glstatewatch
