// Writes the scripts of small runs, and knows for how long each holds.
#pragma once

#include "dispatch/reruns/script.hpp"

namespace glstatewatch {

// What a region needs for reruns.
struct alignas(64) RegionsScript {
  static constexpr std::size_t kMostCounted = 24;

  [[nodiscard]] std::span<const Draft::Counted> counted() const { return {counters.data(), counter_count}; }

  Script* script = nullptr;
  std::uint64_t identity = 0;  // Another script may have taken its place.
  std::uint64_t until = 0;     // By the region's count of runs.
  std::uint64_t next_due = 0;  // These two are its draft's.
  std::uint8_t suspect_draws = 0;
  std::uint8_t counter_count = 0;

  // Scripts that nobody follows are written ever more rarely.
  std::uint8_t pause = 0;
  std::uint8_t runs_to_wait = 0;
  std::uint8_t misses = 0;  // Reruns in a row that have left the script.
  std::uint32_t reruns_when_written = 0;

  // Whose rerun came after its last. They are tried first, and fetched into the cache ahead of that.
  RegionCounter* next_region = nullptr;
  RegionsScript* next = nullptr;

  std::array<Draft::Counted, kMostCounted> counters{};
};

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
  static void outdate_all(Thread& thread);

 private:
  static void note_write(Thread& thread, std::uint64_t place, SettingNumber setting);
  static void doubt_all(Thread& thread);
};

}  // namespace glstatewatch
