// The leaked values of one context that no call has read or overwritten yet.
#pragma once

#include <bit>
#include <mutex>
#include <vector>

#include "access.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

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
  bool saved = false;      // The host may write it back.
  bool being_set = false;  // By the call that is about to be made.
  table::Place place;      // The index may be kEveryIndex.
  ObjectKey object;
  std::uint64_t made_at = 0;  // By Context::epoch.
  std::array<FindingCounter*, 16> counters;
  alignas(8) std::array<Word, table::kMostWords> words;
};

class LiveLeaks {
 public:
  // Is the same whenever the leaks need the same calls.
  [[nodiscard]] std::uint64_t signature() const { return signature_; }
  [[nodiscard]] std::span<LiveLeak> all() { return leaks_; }

  // `tidy` must follow this, and any change to a leak.
  void add(Context& context, FindingCounter& counter, const Subject& subject, const ObjectKey& object,
           const Word* words);
  void tidy();

  // From any thread, while the context may be current on another. Whichever next makes it current adopts the
  // leak.
  void hand_over(const LeakLeft& leak);
  void adopt(Context& context);

  void forget() {
    leaks_.clear();
    signature_ = 0;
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
  std::vector<LiveLeak> leaks_;
  std::mutex handover_mutex_;
  std::vector<HandedOver> handed_over_;
};

}  // namespace glstatewatch
