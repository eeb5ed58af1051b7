// `used_by`: follows each leaked value until a call reads it or overwrites it.
#pragma once

#include "analyses/harm/live_leaks.hpp"

namespace glstatewatch {

struct Harm {
  static std::uint64_t needs_key(Thread& thread) { return data_of<LiveLeaks>(*thread.context).signature(); }
  static std::uint64_t situation_key(Thread& thread) {
    return data_of<LiveLeaks>(*thread.context).identity();
  }
  static void ask(Thread& thread, Needs& needs);
  static bool on(const SettledCall& event);
  static bool on(const RoutineCall& event);
  static bool on(const ScriptedCall& event);
  static void on(const LineFollowed& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
  static void on(const RunEnded& event);
  static void on(const LeakLeft& event);
  static void on(const RunJudged& event);
  static void on(const RerunChanged& event);
  static void on(const RerunLeaked& event) { data_of<LiveLeaks>(*event.thread.context).tidy(); }
  static void on(const ObjectDeleted& event);
  static void on(const ContextSwitched& event);
  static void on(const Forked& event);
  static void on(const RunCutShort& event) { uncover(event.thread); }
  static void on(const LoanEnded& event) { uncover(event.thread); }

 private:
  static void uncover(Thread& thread);
};

}  // namespace glstatewatch
