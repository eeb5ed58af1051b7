// The state that one run of a region has touched: each value before its first write, the latest known
// value, and the call that left it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "access.hpp"
#include "calls/call_record.hpp"
#include "contexts/ownership.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

// One index of a record. The masks have a bit for each row.
struct Mark {
  CallRef pending;               // May have changed the value since it was last read.
  CallRef blamed;                // Last changed it.
  CallRef writer;                // Last set it, changed or not.
  std::uint64_t written_at = 0;  // By Context::epoch.
  Action pending_action = Action::disturb;
  bool written = false;
  std::uint16_t saved = 0;
  std::uint16_t unsaved = 0;   // Not saved when first written.
  std::uint16_t restored = 0;  // Changed, but put back after the run.
  std::uint16_t excused = 0;   // Changed by an inner region, which has reported it.
};

// One instance of a setting. For a setting that fans out: all of them, or the first standing for all.
struct Record {
  SettingNumber setting = 0;
  std::uint16_t count = 1;
  table::Place place;
  std::uint8_t words = 0;  // Of one instance.
  bool read = false;
  bool unsettled = false;
  bool listed = false;
  bool gone = false;  // Its object was deleted.

  std::uint32_t first_word = 0;
  std::uint32_t first_mark = 0;

  // Of the object that holds the setting, once the record is read.
  ObjectKey object;
  std::uint32_t next_of_object = FlatIndex::kAbsent;
  bool chained = false;
  Ownership whose;

  [[nodiscard]] const table::Setting& about() const { return table::kSettings[setting]; }
};

// References to records and marks last until the next `record`.
class TouchLog {
 public:
  Record& record(const table::Driver& driver, SettingNumber setting, table::Place place);
  [[nodiscard]] Record* find(SettingNumber setting, table::Place place);

  // Says which object the record is of. If the name was another object's, the record starts over.
  void identify(Record& record, const ObjectKey& object);

  void mark_gone(const ObjectKey& object);

  // Positions in `records`.
  [[nodiscard]] std::span<const std::uint32_t> holders_of_names() const { return holders_; }

  // Whether an object could not be read, since binding it would have done harm.
  [[nodiscard]] bool was_blocked() const { return blocked_; }

  template <class Visit>
  void for_each_call(Visit visit) {
    for (Mark& mark : marks_) {
      for (CallRef* call : {&mark.pending, &mark.blamed, &mark.writer}) visit(*call);
    }
  }

  std::span<Record> records() { return records_; }
  std::span<Mark> marks(const Record& record) { return {&marks_[record.first_mark], record.count}; }
  Word* before(const Record& record) { return &words_[record.first_word]; }
  Word* latest(const Record& record) { return before(record) + (record.count * record.words); }

  // The mark for an index, or null if there is no record.
  const Mark* find_mark(SettingNumber setting, table::Place place);

  // The rows of a setting of the context that a getter with no index has saved.
  [[nodiscard]] unsigned saved_rows(SettingNumber setting) const { return saved_[setting]; }
  void save_rows(SettingNumber setting, unsigned rows) {
    if (saved_[setting] == 0) saved_settings_.push_back(setting);
    saved_[setting] |= rows;
  }

  // Reads the value before the first write. False if its object cannot be read.
  bool prime(const table::Driver& driver, table::Units& units, Record& record);

  // Reads the value again if a call may have changed it, and blames that call if it did.
  void settle(const table::Driver& driver, table::Units& units, Record& record);
  void settle_all(const table::Driver& driver);

  // Primes or settles a record of one instance, which `read` reads as things are bound and selected.
  template <class Read>
  void catch_up(Record& record, Read read_now) {
    if (!std::exchange(record.read, true)) {
      read_now(before(record));
      for (std::size_t i = 0; i < record.words; ++i) latest(record)[i] = before(record)[i];
    } else if (record.unsettled) {
      alignas(8) std::array<Word, table::kMostWords> now;
      read_now(now.data());
      observe(record, now.data());
    }
  }

  void mark_unsettled(Record& record) {
    record.unsettled = true;
    if (!std::exchange(record.listed, true))
      unsettled_.push_back(static_cast<std::uint32_t>(&record - records_.data()));
  }

  // From now on, draw buffers and viewports may differ from the first.
  void keep_each_index(const table::Driver& driver);
  [[nodiscard]] bool keeps_each_index() const { return each_index_; }

  // Takes in what another run did: an inner region's, which has answered for it, or one on loan.
  enum class Absorb : bool { excused, as_own };
  void absorb(const table::Driver& driver, TouchLog& inner, Absorb how = Absorb::excused);

  // After a repair. Sets `Mark::restored` from what the driver says.
  void note_what_is_back(const table::Driver& driver);

  void clear();

 private:
  bool read(const table::Driver& driver, table::Units& units, const Record& record, std::size_t first,
            std::size_t end, Word* out);
  void observe(const Record& record, const Word* now);

  void allocate(Record& record, std::uint16_t count);

  bool each_index_ = false;
  bool blocked_ = false;
  FlatIndex index_;
  std::vector<Record> records_;
  std::vector<Mark> marks_;
  std::vector<Word> words_;
  std::size_t words_used_ = 0;
  std::vector<Word> scratch_;
  std::vector<std::uint32_t> unsettled_;
  std::vector<std::uint32_t> holders_;
  FlatIndex first_of_object_;
  std::vector<SettingNumber> saved_settings_;
  std::array<std::uint16_t, table::kAllSettings> saved_{};
};

}  // namespace glstatewatch
