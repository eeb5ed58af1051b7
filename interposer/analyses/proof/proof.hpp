// --prove: whether a leaked or inherited value changes the picture.
#pragma once

#include <atomic>

#include "runs/events.hpp"

namespace glstatewatch {

struct Proof {
  static std::uint64_t needs_key(Thread& thread) { return is_on() ? key_when_on(thread) : 0; }
  static std::uint64_t situation_key(Thread& thread) { return is_on() ? open_findings(thread) : 0; }
  static void ask(Thread& thread, Needs& needs);
  static bool on(const SettledCall& event);
  static bool on(const RoutineCall& event);
  static bool on(const PassingCall& event) { return !is_alert(event.call); }
  static bool on(const RepeatingCall& event) { return !is_alert(event.call); }
  static bool on(const ScriptedCall& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
  static void on(const ContextSwitched& event);
  static void on(const Forked& event);

  static void on(const LeakLeft& event) {
    if (is_on()) suspect(event);
  }
  static void on(const StateInherited& event) {
    if (is_on()) suspect(event);
  }
  static void on(const StateStale& event) {
    if (is_on()) suspect(event);
  }
  static void on(const RunBegan& event) {
    if (is_on()) start_afresh(event.thread, event.run);
  }
  static void on(const RunJudged& event) {
    if (is_on()) start_afresh(event.thread, event.run);
  }
  static void on(const RerunLeaked& event) {
    if (is_on()) tidy(event.thread);
  }

 private:
  static bool is_on() { return __builtin_expect(proving.load(std::memory_order_relaxed), false); }
  static bool is_alert(const Call& call);
  [[gnu::noinline]] static std::uint64_t key_when_on(Thread& thread);
  [[gnu::noinline]] static std::uint64_t open_findings(Thread& thread);
  [[gnu::noinline]] static void tidy(Thread& thread);
  [[gnu::noinline]] static void suspect(const LeakLeft& event);
  [[gnu::noinline]] static void suspect(const StateInherited& event);
  [[gnu::noinline]] static void suspect(const StateStale& event);
  [[gnu::noinline]] static void start_afresh(Thread& thread, const Run& run);

  // The option, where every hook can test it with one load.
  static inline constinit std::atomic<bool> proving = false;
};

}  // namespace glstatewatch
