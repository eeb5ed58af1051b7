// The hooked calls of a small run, what it reads and leaks, and on what its findings rest.
#pragma once

#include "dispatch/reruns/premises.hpp"
#include "recording/bindings_in_run.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Script {
  static constexpr std::size_t kMostWords = 128;
  using Words = std::array<Word, kMostWords>;

  // A value that the run writes, which is read before and after each rerun.
  struct Read {
    table::Reader reader;
    SettingNumber setting;
    std::uint16_t unit;
    std::uint16_t offset;
    std::uint8_t words;
    bool per_unit;
  };

  // One of those that it does not put back.
  struct Change {
    Read read;
    unsigned rows = 0;
    std::vector<Draft::Leak> leaks;
  };

  // The serial number of the run that another would begin in, or 0.
  static std::uint64_t place_on(const Thread& thread) {
    return thread.top == nullptr ? 0 : thread.top->serial;
  }

  // At the end of the draft's run. False if reruns could not tell that they come to the same.
  bool write(Draft& draft, Run& run);

  // For a run that has followed this many lines, and goes on in another way.
  void lend_start_to(Draft& draft, std::size_t count) const;

  // Whether the calls that have followed another script's lines could have followed its own.
  [[nodiscard]] bool begins_with(std::span<const Line> followed) const;

  [[nodiscard]] std::span<const Line> calls() const { return {lines.data(), lines.size() - 1}; }
  [[nodiscard]] const Read* read_of(SettingNumber setting, std::uint32_t index) const;

  // In the rerun under way.
  [[nodiscard]] std::uint16_t index_of(const Touch& touch, Context& context) const {
    return touch.per_unit && !selects_units ? static_cast<std::uint16_t>(active_unit(context)) : touch.index;
  }

  // Whether the value is the run's own at each line that needs this much.
  [[nodiscard]] bool sets_first(SettingNumber setting, std::uint32_t index, Line::Needs need) const;

  // Whether a rerun with these values has the script's leaks, and no other change.
  [[nodiscard]] bool has_same_leaks(const Context& context, const Word* before, const Word* after) const;

  bool holds = false;
  bool selects_units = false;  // Then the first read is of the active one.
  bool has_premises = false;   // Without, it ends as soon as any may have changed, and with its frame.
  bool has_doubts = false;
  std::uint8_t writes_followed = 0;  // Of the host's, after a rerun.
  std::uint32_t revision = 0;        // Of the parties' roles.
  std::uint64_t identity = 0;        // Tells it from others, whatever their regions.
  std::uint64_t situation = 0;
  std::uint64_t era = 0;  // In which its premises were last seen to hold.
  std::uint64_t place = 0;
  const Arming* first_arming = nullptr;
  std::vector<Read> reads;
  std::vector<std::pair<std::uint32_t, Word>> fixed_words;  // Of those reads, by offset: what they must be.
  std::vector<Line> lines;                                  // The last fits no call.
  std::vector<Change> changes;
  const Stack* first_stack = nullptr;  // Null unless selected code has begun the run.
  Opening opening;
  SettingSet rests_on;
  SettingSet doubted;  // Those of them that have been written between its runs.
  Premises premises;
  Words first_before{};  // These two are of the run that it was written from.
  Words first_after{};

  // As its draft had them.
  SettingSet depends_on;
  std::vector<GLuint> programs;
  bool depends_on_sdk = false;
  bool ends_with_frame = false;
};

}  // namespace glstatewatch
