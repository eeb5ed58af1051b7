// The state that one run of a region has touched: each value before its first write, the latest known
// value, and the call that left it.
#pragma once

#include <array>
#include <deque>
#include <span>
#include <vector>

#include "access.hpp"
#include "calls/call_record.hpp"
#include "contexts/ownership.hpp"
#include "contexts/state_changes.hpp"
#include "runs/repeats.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {

struct Context;

// A bit for each.
std::uint16_t differing_rows(const table::Setting& setting, const Word* one, const Word* other);

// One index of a record. The masks have a bit for each row.
struct Mark {
  CallRef pending;               // May have changed the value since it was last read.
  CallRef blamed;                // Last changed it.
  CallRef rival;                 // Did, if `blamed` was not seen to and GL rejected it.
  CallRef writer;                // Last set it, changed or not.
  CallRef before_push;           // Had last changed a matrix when the run's outermost push saved it.
  std::uint64_t written_at = 0;  // By Context::epoch.
  Action pending_action = Action::disturb;
  bool written = false;
  std::uint16_t saved = 0;
  std::uint16_t unsaved = 0;   // Not saved when first written.
  std::uint16_t restored = 0;  // Changed, but put back after the run.
  std::uint16_t excused = 0;   // Changed by an inner region, which has reported it.
};

// What the repeats of a binding may bind. Edits through one that keeps to objects from runs are not looked
// at.
enum class Binds : std::uint8_t { anything, from_runs, others_too };

// Whether the repeats of a binding keep to textures that the driver has held there. Those binds cannot fail.
enum class SureBinds : std::uint8_t { untried, all, not_all };

// One instance of a setting. For a setting that fans out: all of them, or the first standing for all.
struct Record {
  SettingNumber setting = 0;
  std::uint16_t count = 1;
  table::Place place;
  std::uint8_t words = 0;  // Of one instance.
  bool read = false;
  bool unsettled = false;
  bool listed = false;
  bool gone = false;          // Its object was deleted.
  bool settles_late = false;  // It changes between glBegin and glEnd too, so it is not read before each.

  // While this is the context's stretch, more calls like the pending one, from its module, go to `repeats`.
  std::uint64_t merges_in = 0;
  const Module* merges_from = nullptr;
  std::uint64_t merged_at = 0;  // By Context::epoch.
  Repeats* repeats = nullptr;
  Action merges = Action::write;
  Binds binds = Binds::anything;
  SureBinds sure_binds = SureBinds::untried;
  std::size_t peeked_at = 0;       // By the count of repeats.
  std::uint64_t announced_in = 0;  // A stretch.
  std::uint64_t asked_in = 0;      // The last in which a write has outdated a value that was asked for.
  std::uint64_t steers_in = 0;     // Likewise. See runs/modes.hpp.

  std::uint32_t open_pushes = 0;           // Of a matrix, by this run.
  const Function* balanced_pop = nullptr;  // The last pop's, if that undid the run's outermost push.

  // Null unless it is one instance, of the context. One `per_unit` needs its unit to be the active one.
  table::Reader read_at_once = nullptr;
  bool per_unit = false;

  std::uint32_t position = 0;  // In the log.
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
  explicit TouchLog(CallPool& pool) : pool_(&pool) {}

  Record& record(const table::Driver& driver, SettingNumber setting, table::Place place) {
    Record* known = find(setting, place);
    return known != nullptr ? *known : add(driver, setting, place);
  }

  [[nodiscard]] Record* find(SettingNumber setting, table::Place place) {
    if ((place.index | place.object | place.target) != 0) return search(setting, place);
    return plain_[setting] == 0 ? nullptr : &records_[plain_[setting] - 1];
  }

  // For a touch of every index. The call, and those like it that follow, must be added to its repeats.
  void start_repeats(Record& record, std::uint64_t stretch, const Module* caller, Action action,
                     bool accumulate) {
    if (record.repeats == nullptr) [[unlikely]] {
      record.repeats = &new_repeats();
    }
    record.merges_in = stretch;
    record.merges = action;
    record.merges_from = caller;
    record.binds = Binds::anything;
    record.sure_binds = SureBinds::untried;
    record.peeked_at = 0;
    record.repeats->start(accumulate);
  }

  // Before a touch that no read comes before.
  void end_repeats(Record& record) {
    if (record.merges_in != 0) take_in_repeats(record);
  }

  // A matrix that is pushed and popped again is left as it was, so neither the pop nor a call in between is
  // to blame. The record must be settled, or have repeats. A push allocates, unless
  // `knows_blame_before_push`.
  void note_push(Record& record);
  static void note_pop(Record& record, const Function& pop) {
    record.balanced_pop = record.open_pushes != 0 && --record.open_pushes == 0 ? &pop : nullptr;
  }
  static bool knows_blame_before_push(const Record& record) {
    return record.open_pushes != 0 ||
           (record.merges_in != 0 && record.repeats->last().source.function == record.balanced_pop);
  }

  [[nodiscard]] CallRef in_full(const Repeats::Brief& call) const { return call.in_full(*pool_); }

  // For a run that raised an error.
  void spare_rejected_calls();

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
      for (CallRef* call : {&mark.pending, &mark.blamed, &mark.rival, &mark.writer, &mark.before_push})
        visit(*call);
    }
  }

  std::span<Record> records() { return records_; }
  std::span<Mark> marks(const Record& record) { return {&marks_[record.first_mark], record.count}; }
  Word* before(const Record& record) { return &words_[record.first_word]; }
  Word* latest(const Record& record) { return before(record) + (record.count * record.words); }

  bool is_as_before(const Record& record) {
    const std::size_t words = std::size_t{record.count} * record.words;
    return words == 1 ? *before(record) == *latest(record)
                      : table::same_words(before(record), latest(record), words);
  }

  // The mark for an index, or null if there is no record.
  const Mark* find_mark(SettingNumber setting, table::Place place) {
    const Record* found = find(setting, place);
    return found == nullptr ? nullptr : &marks(*found)[found->count == 1 ? 0 : place.index];
  }

  // The rows of a setting of the context that a getter with no index has saved.
  [[nodiscard]] unsigned saved_rows(SettingNumber setting) const { return saved_[setting]; }
  void save_rows(SettingNumber setting, unsigned rows) {
    if (saved_[setting] == 0 && rows != 0) saved_settings_[settings_saved_++] = setting;
    saved_[setting] |= rows;
  }

  // Reads the value before the first write. False if its object cannot be read.
  bool prime(const table::Driver& driver, table::Units& units, Record& record);

  // The same, with a value that was read earlier and holds for every index.
  void prime_as(Record& record, const Word* value) {
    if (std::exchange(record.read, true)) return;
    for (std::size_t at = 0; at < std::size_t{2} * record.count; ++at)
      std::copy_n(value, record.words, before(record) + (at * record.words));
  }

  // Reads the value again if a call may have changed it, and blames that call if it did.
  void settle(const table::Driver& driver, table::Units& units, Record& record);
  // `changes` may know the active unit, which saves asking for it.
  enum class Late : bool { left, too };
  void settle_all(const table::Driver& driver, const StateChanges* changes = nullptr, Late late = Late::too);
  [[nodiscard]] bool is_settled_but_for_late() const { return !any_early_; }

  // Before a glBegin, in case the run never gets past it: reads what would be settled, but lets the repeats
  // go on. False if that is not enough.
  bool peek(Context& context);
  [[nodiscard]] bool needs_no_peek() const;
  void settle_as_peeked();

  // Primes or settles a record of one instance, which `read` reads as things are bound and selected.
  template <class Read>
  void catch_up(Record& record, Read read_now) {
    if (!std::exchange(record.read, true)) {
      read_now(before(record));
      latest(record)[0] = before(record)[0];
      if (record.words != 1) std::copy_n(before(record), record.words, latest(record));
    } else if (std::exchange(record.unsettled, false)) {
      alignas(8) std::array<Word, table::kMostWords> now;
      read_now(now.data());
      observe(record, now.data());
    }
  }

  void mark_unsettled(Record& record) {
    record.unsettled = true;
    any_early_ = any_early_ || !record.settles_late;
    if (!std::exchange(record.listed, true)) unsettled_.push_back(record.position);
  }

  // From now on, draw buffers and viewports may differ from the first.
  void keep_each_index(const table::Driver& driver);
  [[nodiscard]] bool keeps_each_index() const { return each_index_; }

  // Takes in what another run did: an inner region's, which has answered for it, or one on loan.
  enum class Absorb : bool { excused, as_own };
  void absorb(const table::Driver& driver, TouchLog& inner, Absorb how = Absorb::excused);

  // After a repair. Sets `Mark::restored` from what the driver says.
  void note_what_is_back(const table::Driver& driver);

  // The next run most often touches the same, so a few records stay, unread and unmarked.
  void clear();

  // Before a run, since the records that have stayed are of one context.
  void prepare_for(std::uint32_t context) {
    if (std::exchange(context_, context) != context) clear_in_full();
  }

 private:
  Word* peeked(const Record& record) { return latest(record) + record.words; }

  bool read(const table::Driver& driver, table::Units& units, const Record& record, std::size_t first,
            std::size_t end, Word* out);
  void observe(Record& record, const Word* now) {
    // What was saved and is back needs no call at all.
    Mark& mark = marks_[record.first_mark];
    if (record.count != 1 || mark.blamed || mark.unsaved != 0 ||
        !(record.words == 1 ? *latest(record) == *now : table::same_words(latest(record), now, record.words)))
      return observe_in_full(record, now);
    record.merges_in = 0;
    mark.pending = {};
  }
  void observe_in_full(Record& record, const Word* now);
  CallRef take_in_repeats(Record& record);
  Repeats& new_repeats();
  void settle_others(const table::Driver& driver, Late late);
  void clear_in_full();

  Record* search(SettingNumber setting, table::Place place);
  Record& add(const table::Driver& driver, SettingNumber setting, table::Place place);

  void allocate(Record& record, std::uint16_t count);

  CallPool* pool_;
  std::uint32_t context_ = 0;
  bool any_early_ = false;
  bool each_index_ = false;
  bool blocked_ = false;
  FlatIndex index_;
  std::vector<Record> records_;
  std::vector<Mark> marks_;
  std::deque<Repeats> repeats_;
  std::size_t repeats_used_ = 0;
  std::vector<Word> words_;
  std::size_t words_used_ = 0;
  std::vector<Word> scratch_;
  std::vector<std::uint32_t> unsettled_;
  std::vector<std::uint32_t> holders_;
  FlatIndex first_of_object_;
  std::size_t settings_saved_ = 0;
  std::array<SettingNumber, table::kAllSettings> saved_settings_{};
  std::array<std::uint16_t, table::kAllSettings> saved_{};
  std::array<std::uint32_t, table::kAllSettings> plain_{};  // Of index 0 and no object: the position plus 1.
};

}  // namespace glstatewatch
