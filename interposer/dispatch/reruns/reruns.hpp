// A rerun is a run that has so far followed its region's script. No step knows of it. The driver is asked for
// what the script writes, before and after, and if anything is not as expected, the steps catch up.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Reruns {
  static void on(const RunWanted& event);
  static void on(const RunsNeeded& event);
  static void on(const Forked& /*event*/) { forget_last(); }
  static void on(const ThreadEnding& /*event*/) { forget_last(); }

  // For a begin marker that no other step asks for, and for a call between runs of selected code. If true, a
  // rerun is armed, with no step told of the call.
  static bool begins_at_marker(const CallFrame& frame);
  static bool begins_in_selected_code(const CallFrame& frame, std::uint32_t behaviour_and_route);

  // Once a call has begun one. `hosts` is armed again at its end.
  static void arm(const Arming* first, const Arming* hosts);

  enum class Outcome : std::uint8_t {
    ended,
    switched,   // To a script whose next line the call is.
    caught_up,  // The rerun has become an ordinary run, which must see the call.
  };

  // For a call that is not the next line.
  static Outcome meet(const CallFrame& frame, std::uint32_t behaviour_and_route);

 private:
  static void forget_last();
};

}  // namespace glstatewatch
