// Writes the scripts of small runs that follow each other closely, and knows for how long each holds.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Script {
  static constexpr std::size_t kMostWords = 128;

  // A value that the run writes, which is read before and after each rerun.
  struct Read {
    table::Reader reader;
    SettingNumber setting;
    std::uint16_t unit;
    std::uint16_t offset;
    std::uint8_t words;
    bool per_unit;
  };

  // The serial number of the run that another would begin in, or 0.
  static std::uint64_t place_on(const Thread& thread) {
    return thread.top == nullptr ? 0 : thread.top->serial;
  }

  bool holds = false;
  bool selects_units = false;  // Then the first read is of the active one.
  std::uint32_t revision = 0;  // Of the parties' roles.
  std::uint64_t identity = 0;  // Tells it from others, whatever their regions.
  std::uint64_t hosts_plan = 0;
  std::uint64_t era = 0;
  std::uint64_t place = 0;
  std::uint64_t reruns = 0;
  const Arming* first_arming = nullptr;
  std::vector<Read> reads;
  std::vector<std::pair<std::uint32_t, Word>> latent_words;  // Of those reads, by offset: what they must be.
  std::vector<Line> lines;                                   // The last fits no call.
  const Stack* first_stack = nullptr;                        // Null unless selected code has begun the run.
  Opening opening;
  SettingSet outdated_by;  // If they are written between its runs.
};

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
  static bool on(const ScriptedCall& /*event*/) { return true; }
  static void on(const CallArrives& event);
  static void on(const RunWanted& event);
  static void on(const RunJudged& event);
  static void on(const HostWrites& event) { note_write(event.thread, 0, event.setting); }
  static void on(const SettingTouched& event) {
    if (event.run.encloses_scripts && event.call != nullptr)
      note_write(event.call->thread, event.run.serial, event.setting);
  }
  static void on(const ObjectDeleted& event);
  static void on(const ProgramEdited& event) { outdate_all(event.thread); }
  static void on(const FrameEnded& event) { outdate_all(event.call.thread); }
  static void on(const StacksForgotten& event);
  static void on(const ThreadEnding& event);

  static Draft* draft_of(const Thread& thread) { return thread.run == nullptr ? nullptr : thread.run->draft; }

 private:
  static void note_write(Thread& thread, std::uint64_t place, SettingNumber setting);
  static void outdate_all(Thread& thread);
};

}  // namespace glstatewatch
