// The leaked values of one context that no call has read or overwritten yet.
#pragma once

#include <bit>
#include <mutex>
#include <vector>

#include "access.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

// Some of the programs under which no draw reads a leak, as long as its other gates stay as they are.
class UnreadUnder {
 public:
  [[nodiscard]] bool empty() const { return filled_ == 0; }
  [[nodiscard]] bool has(GLuint program) const {
    return ((filled_ >> (program % kPlaces)) & 1U) != 0 && programs_[program % kPlaces] == program;
  }
  void add(GLuint program) {
    filled_ |= std::uint64_t{1} << (program % kPlaces);
    programs_[program % kPlaces] = program;
  }
  void clear() { filled_ = 0; }

 private:
  static constexpr unsigned kPlaces = 61;

  std::uint64_t filled_ = 0;
  std::array<GLuint, kPlaces> programs_{};
};

// The leaked rows of one setting.
struct LiveLeak {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): most of the arrays is never used.
  LiveLeak(SettingNumber number, table::Place where, const ObjectKey& in)
      : setting(number), place(where), object(in) {}

  template <class Visit>
  void for_each_row(unsigned among, Visit visit) const {
    for (among &= rows; among != 0; among &= among - 1)
      visit(static_cast<std::size_t>(std::countr_zero(among)));
  }

  // The calls that change a gate must be seen.
  [[nodiscard]] bool rests_on_gates() const { return dormant || !unread_under.empty(); }

  void wake() {
    dormant = false;
    unread_under.clear();
  }

  // After writes that it was not told of.
  void wake_on_any_unit() {
    wake();
    away = false;
  }

  // Equal for leaks of one setting that need the same calls.
  [[nodiscard]] std::uint64_t needs() const {
    if (covered) return UINT64_MAX;
    return (dormant ? 1U : 0U) | (saved ? 2U : 0U) | (rests_on_gates() ? 4U : 0U) | (pushed ? 8U : 0U) |
           (away ? (std::uint64_t{place.index} + 1) << 4U : 0U);
  }

  void drop_rows(unsigned dropped) {
    for_each_row(dropped, [&](std::size_t row) { --counters[row]->live; });
    rows &= ~dropped;
  }

  // The rows whose leaked value these words, or the driver, still have.
  [[nodiscard]] unsigned rows_in(const Word* now) const;
  [[nodiscard]] unsigned rows_held(Context& context, table::Units& units) const;

  SettingNumber setting;
  std::uint16_t rows = 0;  // A bit for each.
  bool dormant = false;    // No call would read it, until a gate changes.
  bool away = false;       // It is on another texture unit than the active one.
  bool covered = false;    // An open run has set a value of its own, so no call matters until a run ends.
  bool saved = false;      // The host may write it back.
  bool pushed = false;     // The host's pop will bring it back.
  bool set_aside = false;  // Since that push, the host has set a value of its own.
  bool being_set = false;  // By the call that is about to be made.
  table::Place place;      // The index may be kEveryIndex.
  ObjectKey object;
  std::uint64_t made_at = 0;  // By Context::epoch.
  const Effect* only_write =
      nullptr;  // Of the last behaviour that can reach it at the index in an argument alone.
  UnreadUnder unread_under;
  std::array<FindingCounter*, 16> counters;
  alignas(8) std::array<Word, table::kMostWords> words;
};

class LiveLeaks {
 public:
  // Is the same whenever the leaks need the same calls.
  [[nodiscard]] std::uint64_t signature() const { return signature_; }
  // Is the same only if the leaks are, too.
  [[nodiscard]] std::uint64_t identity() const { return identity_; }
  [[nodiscard]] std::span<LiveLeak> all() { return leaks_; }

  // `tidy` must follow this, and any change to a leak.
  void add(Context& context, FindingCounter& counter, const Subject& subject, const ObjectKey& object,
           const Word* words);
  void tidy();

  // When a run ends, or may have.
  void uncover();

  // From any thread, while the context may be current on another. Whichever next makes it current adopts the
  // leak.
  void hand_over(const LeakLeft& leak);
  void adopt(Context& context);

  void forget() {
    leaks_.clear();
    signature_ = identity_ = 0;
  }

 private:
  struct HandedOver {
    FindingCounter* counter;
    const table::Row* row;
    table::Place place;
    ObjectKey object;
    std::vector<Word> words;
  };

  std::uint64_t signature_ = 0;
  std::uint64_t identity_ = 0;
  std::vector<LiveLeak> leaks_;
  std::mutex handover_mutex_;
  std::vector<HandedOver> handed_over_;
};

}  // namespace glstatewatch
