// Writes the scripts of small runs, and knows for how long each holds.
#pragma once

#include "dispatch/reruns/variants.hpp"

namespace glstatewatch {

struct Scripts {
  static std::uint64_t needs_key(Thread& thread) { return draft_of(thread) != nullptr ? 1 : 0; }
  static void ask(Thread& thread, Needs& needs);
  static bool on(const RoutineCall& /*event*/) { return true; }
  static bool on(const ScriptedCall& event);
  static void on(const CallArrives& event);
  static void on(const RunWanted& event);
  static void on(const RunBegan& event);
  static void on(const RunJudged& event);
  static void on(const RerunChanged& event) { note_write(event.thread, 0, event.setting); }
  static void on(const HostWrites& event) { note_write(event.thread, 0, event.setting); }
  static void on(const SettingTouched& event) {
    if (event.run.encloses_scripts && event.call != nullptr)
      note_write(event.call->thread, event.run.serial, event.setting);
  }
  static void on(const ObjectDeleted& event);
  static void on(const ProgramEdited& event) { doubt_all(event.thread); }
  static void on(const FrameEnded& event) { doubt_all(event.call.thread); }
  static void on(const ContextSwitched& event) { outdate_all(event.thread); }
  static void on(const RunCutShort& event) { outdate_all(event.thread); }
  static void on(const StacksForgotten& event);
  static void on(const ThreadEnding& event);

  static Draft* draft_of(const Thread& thread) { return thread.run == nullptr ? nullptr : thread.run->draft; }

  // For a rerun that is about to catch up after this many lines. It may become a variant of its own.
  static void branch_off(Thread& thread, const Variant& variant, std::size_t followed);

  static void outdate_all(Thread& thread);

 private:
  static void note_write(Thread& thread, std::uint64_t place, SettingNumber setting);
  static void doubt_all(Thread& thread);
};

}  // namespace glstatewatch
