#include "analyses/harm/live_leaks.hpp"

#include <algorithm>

#include "rows.hpp"

namespace glstatewatch {

unsigned LiveLeak::rows_in(const Word* now) const {
  unsigned same_rows = 0;
  for_each_row(rows, [&](std::size_t row) {
    if (same(table::kSettings[setting].rows()[row], now, words.data())) same_rows |= 1U << row;
  });
  return same_rows;
}

unsigned LiveLeak::rows_held(Context& context, table::Units& units) const {
  if (object.name != 0 && context.objects(object.type).find(object.type, object.name).key != object) return 0;
  const table::Driver& driver = context.gl();
  const table::Setting& about = table::kSettings[setting];
  const table::Placement& placement = driver.placements[setting];
  const table::ObjectScope scope(driver, about.owner, place.object, place.target);
  if (scope.problem() != glstate::Problem::none) return 0;
  const bool every = place.index == kEveryIndex;
  const std::uint32_t first = every ? 0 : place.index;
  // A call that sets every index leaves them all alike.
  const std::uint32_t end = every && !being_set ? placement.end : first + 1;
  alignas(8) std::array<Word, table::kMostWords> now;
  unsigned held = 0;
  for (std::uint32_t index = first; index < end && held != rows; ++index) {
    units.select(about, index);
    placement.read(driver, scope.place(index), now.data());
    held |= rows_in(now.data());
  }
  return held;
}

void LiveLeaks::add(Context& context, FindingCounter& counter, const Subject& subject,
                    const ObjectKey& object, const Word* words) {
  // A region that leaks into ever new objects must not grow the list for ever. The context's own state is
  // finite.
  constexpr std::size_t kMostLiveLeaks = 256;
  if (counter.used.load(std::memory_order_relaxed)) return;
  const table::Row& row = subject.row;
  auto leak = std::ranges::find_if(leaks_, [&](const LiveLeak& old) {
    return old.setting == row.setting && old.place.index == subject.place.index && old.object == object;
  });
  if (leak == leaks_.end()) {
    if (leaks_.size() >= kMostLiveLeaks && subject.in_object()) {
      counter.unfollowed = true;
      return;
    }
    leaks_.emplace_back(row.setting, subject.place, object);
    leak = leaks_.end() - 1;
  }
  leak->drop_rows(bit_of(row));
  ++counter.live;
  leak->rows |= bit_of(row);
  leak->counters[std::countr_zero(bit_of(row))] = &counter;
  leak->wake();
  leak->saved = leak->pushed = leak->set_aside = leak->away = false;
  leak->made_at = ++context.epoch;
  std::copy_n(words + row.offset, row.words(), &leak->words[row.offset]);
}

void LiveLeaks::uncover() {
  for (LiveLeak& leak : leaks_) {
    if (std::exchange(leak.covered, false)) leak.wake_on_any_unit();
  }
}

[[gnu::noinline]] void LiveLeaks::tidy() {
  std::erase_if(leaks_, [](const LiveLeak& leak) { return leak.rows == 0; });
  signature_ = identity_ = 0;
  for (const LiveLeak& leak : leaks_) {
    signature_ += mix(mix(1, leak.setting), leak.needs());
    identity_ += mix(reinterpret_cast<std::uintptr_t>(leak.counters[std::countr_zero(leak.rows)]),
                     (std::uint64_t{leak.place.object} << 16U) | leak.rows);
  }
}

void LiveLeaks::hand_over(const LeakLeft& leak) {
  const std::scoped_lock lock(handover_mutex_);
  std::erase_if(handed_over_, [&](const HandedOver& old) { return old.counter == &leak.counter; });
  handed_over_.push_back({&leak.counter,
                          &leak.subject.row,
                          leak.subject.place,
                          leak.object,
                          {leak.words, leak.words + leak.subject.setting().words}});
}

void LiveLeaks::adopt(Context& context) {
  uncover();
  const std::scoped_lock lock(handover_mutex_);
  for (const HandedOver& leak : std::exchange(handed_over_, {}))
    add(context, *leak.counter, {*leak.row, leak.place}, leak.object, leak.words.data());
  tidy();
}

}  // namespace glstatewatch
