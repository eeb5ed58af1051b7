// Regions with no markers: a run begins at the first call from the code that --library or --function selects,
// or from a guest that --auto has found, and ends before the next call that is made outside that code.
#pragma once

#include "findings/upkeep.hpp"
#include "runs/events.hpp"
#include "support/options.hpp"

namespace glstatewatch {

struct SelectedCode {
  static constexpr bool kWithoutContext = true;

  static std::uint64_t needs_key(Thread& thread) { return learns_nothing_from_host(thread) ? 1 : 0; }
  static void ask(Thread& thread, Needs& needs);
  static bool on(const SettledCall& event);
  static bool on(const RoutineCall& event);
  static bool on(const RepeatingCall& event);
  static bool on(const ScriptedCall& event);
  static void on(const CallArrives& event);
  static void on(const LineFollowed& event);
  static void on(const RunBegan& /*event*/) { forget_entry(); }
  static void on(const RunEnding& /*event*/) { forget_entry(); }
  static void on(const RunCutShort& /*event*/) { forget_entry(); }
  static void on(const ContextSwitched& /*event*/) { forget_entry(); }
  static void on(const StacksForgotten& event);
  static void on(const ReportClosing& event);

  // Between runs, for a stack that the stubs have not recognised. They will the next time.
  static bool recognises_host(Thread& thread, const std::uintptr_t* return_slot);

  // Whether a GL call is the host's, after the guest that was entered in this way has returned.
  static bool surely_ends_run(Thread& thread, const std::uintptr_t* return_slot, const Link& entered_by);

  static bool learns_nothing_from_host(const Thread& thread) {
    return thread.depth == 0 && thread.context && thread.context->used_by_host && thread.host_made_current;
  }

 private:
  static void forget_entry() {
    if (glstatewatch_guest_sites != nullptr) glstatewatch_guest_sites->entry = GuestSites::kNoEntry;
  }
};

}  // namespace glstatewatch
