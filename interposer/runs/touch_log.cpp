#include "runs/touch_log.hpp"

#include <algorithm>

#include "contexts/context.hpp"
#include "rows.hpp"

namespace glstatewatch {
namespace {

using table::Spread;

std::uint64_t key_of(SettingNumber setting, table::Place place) {
  const table::Setting& about = table::kSettings[setting];
  // Each target has a texture 0 of its own.
  const bool by_target = about.owner == Owner::texture && place.object == 0;
  const std::uint64_t index = by_target ? place.target : about.spread == Spread::fan_out ? 0 : place.index;
  return (std::uint64_t{place.object} << 32U) | ((index & 0xFFFFU) << 16U) | setting;
}

// Whether it can be read as things are bound and selected.
bool is_at_hand(const Record& record, const StateChanges* changes) {
  return record.read_at_once != nullptr &&
         (!record.per_unit ||
          (changes != nullptr && changes->is_known_as(kActiveUnit, GL_TEXTURE0 + record.place.index)));
}

bool needs_peek(const Record& record) {
  return record.unsettled && !record.settles_late &&
         (record.merges_in == 0 || record.sure_binds != SureBinds::all);
}

void note_accepted_bind(Context& context, Record& record, Word bound) {
  const Repeats::Brief& last = record.repeats->last();
  if (last.role() != Role::bind ||
      kBehaviours[last.source.signature.behaviour].object_type != ObjectType::texture || bound == 0 ||
      bound != static_cast<Word>(last.words[1]))
    return;
  context.share->objects.recent.note_bound(ObjectType::texture, bound, record.setting);
  if (record.sure_binds != SureBinds::untried) return;
  record.sure_binds = SureBinds::all;
  context.upsets.note_of_state();  // The repetitions of its binds do not check that yet.
}

}  // namespace

std::uint16_t differing_rows(const table::Setting& setting, const Word* one, const Word* other) {
  unsigned rows = 0;
  for (std::size_t row = 0; row < setting.row_count; ++row) {
    if (!same(setting.rows()[row], one, other)) rows |= 1U << row;
  }
  return static_cast<std::uint16_t>(rows);
}

[[gnu::noinline]] Record* TouchLog::search(SettingNumber setting, table::Place place) {
  const std::uint64_t key = key_of(setting, place);
  const std::uint32_t position = key == setting ? plain_[setting] - 1 : index_.find(key);
  return position == FlatIndex::kAbsent ? nullptr : &records_[position];
}

[[gnu::noinline]] Record& TouchLog::add(const table::Driver& driver, SettingNumber setting,
                                        table::Place place) {
  const auto position = static_cast<std::uint32_t>(records_.size());
  const std::uint64_t key = key_of(setting, place);
  key == setting ? void(plain_[setting] = position + 1) : index_.insert(key, position);
  Record& record = records_.emplace_back();
  record.position = position;
  record.setting = setting;
  record.place = place;
  record.words = record.about().words;
  record.settles_late = record.about().between_begin_end || record.about().needs_hooks;
  if (record.about().holds_names) holders_.push_back(position);
  const bool fans_out = record.about().spread == Spread::fan_out;
  if (fans_out) record.place.index = 0;
  allocate(record, fans_out && each_index_ ? driver.placements[setting].end : 1);
  record.per_unit = record.about().spread == Spread::active_unit;
  if (record.about().owner == Owner::context && record.count == 1 &&
      record.about().spread != Spread::client_unit)
    record.read_at_once = fans_out ? record.about().read : driver.placements[setting].read;
  return record;
}

void TouchLog::identify(Record& record, const ObjectKey& object) {
  if (std::exchange(record.object, object) == object) return;
  if (!std::exchange(record.chained, true)) {
    const auto position = static_cast<std::uint32_t>(&record - records_.data());
    const std::uint32_t first = first_of_object_.find(typed_name(object.type, object.name));
    if (first == FlatIndex::kAbsent) {
      first_of_object_.insert(typed_name(object.type, object.name), position);
    } else {
      record.next_of_object = std::exchange(records_[first].next_of_object, position);
    }
  }
  if (!record.read) return;
  record.read = record.gone = record.unsettled = false;
  record.merges_in = 0;
  std::ranges::fill(marks(record), Mark{});
}

void TouchLog::mark_gone(const ObjectKey& object) {
  if (first_of_object_.empty()) return;
  std::uint32_t position = first_of_object_.find(typed_name(object.type, object.name));
  for (; position != FlatIndex::kAbsent; position = records_[position].next_of_object) {
    if (records_[position].object != object) continue;
    records_[position].gone = true;
    records_[position].merges_in = 0;
  }
}

void TouchLog::note_what_is_back(const table::Driver& driver) {
  table::Units units(driver);
  for (const Record& record : records_) {
    const std::size_t words = std::size_t{record.count} * record.words;
    if (!record.read || record.gone || table::same_words(before(record), latest(record), words)) continue;
    if (scratch_.size() < words) scratch_.resize(words);
    if (!read(driver, units, record, 0, record.count, scratch_.data())) continue;
    for (std::size_t at = 0; at < record.count; ++at) {
      marks(record)[at].restored =
          ~differing_rows(record.about(), before(record) + (at * record.words), &scratch_[at * record.words]);
    }
  }
}

void TouchLog::allocate(Record& record, std::uint16_t count) {
  record.count = count;
  record.first_mark = static_cast<std::uint32_t>(marks_.size());
  record.first_word = static_cast<std::uint32_t>(words_used_);
  for (std::size_t i = 0; i < count; ++i) marks_.emplace_back();
  words_used_ += std::size_t{count == 1 ? 3U : 2U * count} * record.words;
  if (words_used_ > words_.size()) words_.resize(2 * words_used_);
}

[[gnu::noinline]] void TouchLog::keep_each_index(const table::Driver& driver) {
  if (std::exchange(each_index_, true)) return;
  for (Record& record : records_) {
    if (record.about().spread != Spread::fan_out) continue;
    end_repeats(record);
    record.read_at_once = nullptr;
    const Record first = record;
    const std::size_t words = record.about().words;
    allocate(record, driver.placements[record.setting].end);
    for (std::size_t at = 0; at < record.count; ++at) {
      marks(record)[at] = marks(first)[0];
      std::copy_n(before(first), words, before(record) + (at * words));
      std::copy_n(latest(first), words, latest(record) + (at * words));
    }
  }
}

bool TouchLog::read(const table::Driver& driver, table::Units& units, const Record& record, std::size_t first,
                    std::size_t end, Word* out) {
  const table::Setting& setting = record.about();
  const table::Placement& placement = driver.placements[record.setting];
  const table::ObjectScope scope(driver, setting.owner, record.place.object, record.place.target);
  blocked_ = blocked_ || scope.problem() == glstate::Problem::blocked;
  // Another context of the share group may lack the setting.
  if (placement.read == nullptr || scope.problem() != glstate::Problem::none) return false;
  units.select(setting, record.place.index);
  for (std::size_t at = first; at < end; ++at) {
    placement.read(driver, scope.place(record.place.index + at), out + (at * setting.words));
  }
  return true;
}

bool TouchLog::prime(const table::Driver& driver, table::Units& units, Record& record) {
  if (record.read) return true;
  record.read = read(driver, units, record, 0, record.count, before(record));
  std::copy(before(record), latest(record), latest(record));
  return record.read;
}

[[gnu::noinline]] Repeats& TouchLog::new_repeats() {
  if (repeats_used_ == repeats_.size()) repeats_.emplace_back();
  return repeats_[repeats_used_++];
}

// Returns the call before the one that is now pending, if that was another.
[[gnu::noinline]] CallRef TouchLog::take_in_repeats(Record& record) {
  record.merges_in = 0;
  const Repeats::Calls calls = record.repeats->calls(*pool_);
  for (Mark& mark : marks(record)) {
    mark.pending = calls.change;
    if (record.merges != Action::write) continue;
    mark.writer = calls.last;
    mark.written_at = record.merged_at;
  }
  return calls.rival;
}

void TouchLog::note_push(Record& record) {
  Mark& mark = marks(record)[0];
  const bool is_known = knows_blame_before_push(record);
  ++record.open_pushes;
  if (is_known) return;
  mark.before_push = record.merges_in != 0 ? record.repeats->calls(*pool_).change : mark.blamed;
}

[[gnu::noinline]] void TouchLog::observe_in_full(Record& record, const Word* now) {
  const std::size_t words = record.words;
  Word* known = latest(record);
  const CallRef rival = record.merges_in != 0 ? take_in_repeats(record) : CallRef();
  for (Mark& mark : marks(record)) {
    if (mark.before_push && mark.pending && mark.pending->function == record.balanced_pop)
      mark.pending = mark.before_push;
    if (!table::same_words(known, now, words)) {
      if (mark.excused != 0) mark.excused &= ~differing_rows(record.about(), known, now);
      if (mark.pending && mark.pending_action == Action::write_some) {
        mark.written = true;
        mark.writer = mark.pending;
      }
      if (mark.pending) {
        mark.blamed = std::move(mark.pending);
        mark.rival = rival;
      }
      std::copy_n(now, words, known);
    } else if (rival && mark.blamed && record.merges == Action::write) {
      // The writes differed, so it has changed and come back.
      mark.rival = std::exchange(mark.blamed, std::move(mark.pending));
    }
    mark.pending = {};
    known += words;
    now += words;
  }
}

[[gnu::cold]] void TouchLog::spare_rejected_calls() {
  for (const Record& record : records_) {
    const Word* value = latest(record);
    for (Mark& mark : marks(record)) {
      if (mark.rival && mark.blamed && explains_better(*mark.rival, *mark.blamed, {value, record.words}))
        mark.blamed = mark.rival;
      value += record.words;
    }
  }
}

[[gnu::noinline]] void TouchLog::settle(const table::Driver& driver, table::Units& units, Record& record) {
  if (!std::exchange(record.unsettled, false) || record.gone) return;
  const std::size_t words = record.about().words;
  if (scratch_.size() < record.count * words) scratch_.resize(record.count * words);
  Word* now = scratch_.data();
  if (!read(driver, units, record, 0, 1, now)) return;
  if (record.count > 1) {
    // A call that sets every index, and changed the first, has not failed and has made them all alike.
    const std::span<Mark> all = marks(record);
    const bool set_all =
        record.merges_in == 0 && all[0].pending_action == Action::write && all[0].pending &&
        std::ranges::all_of(all, [&](const Mark& mark) { return mark.pending == all[0].pending; }) &&
        std::ranges::none_of(all[0].pending->function->parameters(),
                             [](const Parameter& each) { return each.form == Form::pointer; });
    if (set_all && !table::same_words(now, latest(record), words)) {
      for (std::size_t at = words; at < record.count * words; ++at) now[at] = now[at - words];
    } else {
      read(driver, units, record, 1, record.count, now);
    }
  }
  observe(record, now);
}

[[gnu::flatten, gnu::noinline]] void TouchLog::settle_all(const table::Driver& driver,
                                                          const StateChanges* changes, Late late) {
  std::size_t kept = 0;
  bool any_other = false;
  for (const std::uint32_t position : unsettled_) {
    Record& record = records_[position];
    const bool is_due = late == Late::too || !record.settles_late;
    if (is_due && record.unsettled) {
      const bool is_selected = is_at_hand(record, changes);
      if (is_selected) catch_up(record, [&](Word* out) { record.read_at_once(driver, record.place, out); });
      any_other = any_other || !is_selected;
    }
    record.listed = record.unsettled;
    if (record.listed) unsettled_[kept++] = position;
  }
  unsettled_.erase(unsettled_.begin() + static_cast<std::ptrdiff_t>(kept), unsettled_.end());
  if (any_other) settle_others(driver, late);
  any_early_ = false;
}

bool TouchLog::peek(Context& context) {
  for (const std::uint32_t position : unsettled_) {
    Record& record = records_[position];
    if (!needs_peek(record)) continue;
    if (record.merges_in == 0) return false;
    if (record.peeked_at == record.repeats->count()) continue;
    if (!is_at_hand(record, &context.changes)) return false;
    record.read_at_once(context.gl(), record.place, peeked(record));
    record.peeked_at = record.repeats->count();
    note_accepted_bind(context, record, *peeked(record));
  }
  return true;
}

bool TouchLog::needs_no_peek() const {
  return !any_early_ ||
         std::ranges::none_of(unsettled_, [&](std::uint32_t each) { return needs_peek(records_[each]); });
}

[[gnu::noinline]] void TouchLog::settle_as_peeked() {
  for (const std::uint32_t position : unsettled_) {
    Record& record = records_[position];
    if (!record.unsettled || record.merges_in == 0) continue;
    if (record.sure_binds == SureBinds::all) {
      *peeked(record) = static_cast<Word>(record.repeats->last().words[1]);
    } else if (record.peeked_at != record.repeats->count()) {
      continue;
    }
    record.unsettled = false;
    observe(record, peeked(record));
  }
}

[[gnu::noinline]] void TouchLog::settle_others(const table::Driver& driver, Late late) {
  table::Units units(driver);
  std::erase_if(unsettled_, [&](std::uint32_t position) {
    Record& record = records_[position];
    if (late == Late::left && record.settles_late) return false;
    record.listed = false;
    settle(driver, units, record);
    return true;
  });
}

[[gnu::noinline]] void TouchLog::absorb(const table::Driver& driver, TouchLog& inner, Absorb how) {
  if (inner.each_index_) keep_each_index(driver);
  if (each_index_) inner.keep_each_index(driver);
  for (const Record& theirs : inner.records()) {
    if (!theirs.read || theirs.gone) continue;
    const table::Setting& setting = theirs.about();
    Record& mine = record(driver, theirs.setting, theirs.place);
    identify(mine, theirs.object);
    if (std::exchange(mine.read, true)) {
      observe(mine, inner.before(theirs));
    } else {
      mine.whose = theirs.whose;
      std::copy(inner.before(theirs), inner.latest(theirs), before(mine));
    }
    for (std::size_t at = 0; at < mine.count; ++at) {
      Mark& mark = marks(mine)[at];
      const Mark& inner_mark = inner.marks(theirs)[at];
      const std::size_t offset = at * setting.words;
      const Word* entered_with = inner.before(theirs) + offset;
      const unsigned changed_here =
          differing_rows(setting, before(mine) + offset, entered_with) & ~mark.excused;
      const unsigned changed_there = differing_rows(setting, entered_with, inner.latest(theirs) + offset);
      if (how == Absorb::excused) {
        mark.excused |= changed_there & ~changed_here;
      } else if (changed_there != 0) {
        mark.excused = (mark.excused & ~changed_there) | (inner_mark.excused & ~changed_here);
        mark.blamed = inner_mark.blamed;
        mark.rival = {};
      }
      mark.written = mark.written || inner_mark.written;
    }
    std::copy_n(inner.latest(theirs), mine.count * setting.words, latest(mine));
    // The glEnd of a glBegin that was left open may pass unseen.
    if (setting.needs_hooks) mark_unsettled(mine);
  }
}

void TouchLog::clear() {
  constexpr std::size_t kMostKept = 48;
  while (settings_saved_ != 0) saved_[saved_settings_[--settings_saved_]] = 0;
  unsettled_.clear();
  any_early_ = blocked_ = false;
  if (each_index_ || records_.size() > kMostKept) return clear_in_full();
  std::size_t unused = 0;
  for (Record& record : records_) {
    if (record.read_at_once == nullptr) return clear_in_full();
    unused += record.read ? 0 : 1;
    record.read = record.unsettled = record.listed = false;
    record.merges_in = 0;
    record.open_pushes = 0;
    marks_[record.first_mark] = {};
  }
  if (unused > 2 + (records_.size() / 2)) clear_in_full();
}

[[gnu::noinline]] void TouchLog::clear_in_full() {
  index_.clear();
  for (const Record& record : records_) plain_[record.setting] = 0;
  records_.clear();
  marks_.clear();
  repeats_used_ = words_used_ = 0;
  each_index_ = false;
  holders_.clear();
  first_of_object_.clear();
}

}  // namespace glstatewatch
