#include "analyses/harm/harm.hpp"

#include <algorithm>
#include <bit>

#include "analyses/reading/gates.hpp"
#include "dispatch/lifetime.hpp"
#include "dispatch/plan.hpp"
#include "recording/errors.hpp"
#include "rows.hpp"

namespace glstatewatch {
namespace {

enum class Fate : std::uint8_t { unchanged, rearm, used, overwritten };

bool is_consumption(Action action) { return action == Action::consume || action == Action::consume_always; }

std::span<const Effect> effects_on(SettingNumber setting, std::uint16_t behaviour) {
  const auto found =
      std::ranges::equal_range(effects_in(kEffectsOfSetting[setting]), behaviour, {}, &Effect::behaviour);
  return {found.begin(), found.end()};
}

template <class Visit>
void for_each_row(unsigned rows, Visit visit) {
  for (; rows != 0; rows &= rows - 1) visit(static_cast<std::size_t>(std::countr_zero(rows)));
}

void drop_rows(LiveLeak& leak, unsigned rows) {
  for_each_row(leak.rows & rows, [&](std::size_t row) { --leak.counters[row]->live; });
  leak.rows &= ~rows;
}

void erase_dead(Context& context) {
  std::erase_if(context.live_leaks, [](const LiveLeak& leak) { return leak.rows == 0; });
}

unsigned rows_still_in(const LiveLeak& leak, const Word* words) {
  unsigned rows = 0;
  for_each_row(leak.rows, [&](std::size_t row) {
    if (same(table::kSettings[leak.setting].rows()[row], words, leak.words.data())) rows |= 1U << row;
  });
  return rows;
}

// The rows whose leaked value the driver still has.
unsigned rows_held(const table::Driver& driver, table::Units& units, const LiveLeak& leak) {
  const table::Setting& setting = table::kSettings[leak.setting];
  const table::Placement& placement = driver.placements[leak.setting];
  const table::ObjectScope scope(driver, setting.owner, leak.place.object, leak.place.target);
  if (scope.problem() != glstate::Problem::none) return 0;
  const bool every = leak.place.index == kEveryIndex;
  const std::uint32_t first = every ? 0 : leak.place.index;
  // A call that sets every index leaves them all alike.
  const std::uint32_t end = every && !leak.being_set ? placement.end : first + 1;
  alignas(8) std::array<Word, table::kMostWords> now;
  unsigned rows = 0;
  for (std::uint32_t index = first; index < end && rows != leak.rows; ++index) {
    units.select(setting, index);
    placement.read(driver, scope.place(index), now.data());
    rows |= rows_still_in(leak, now.data());
  }
  return rows;
}

// Looks at one call for one leak.
class Follower {
 public:
  Follower(Call& call, table::Units& units, Gates& gates, LiveLeak& leak)
      : call_(call),
        context_(*call.thread.context),
        driver_(context_.gl()),
        units_(units),
        gates_(gates),
        leak_(leak),
        number_(leak.setting),
        setting_(table::kSettings[number_]) {}

  Fate follow() {
    const auto effects = effects_on(number_, call_.behaviour_number);
    // Only that a glBegin or a list is open can matter to a call there.
    if (!context_.readable()) return follow_while_unreadable(effects);
    const bool was_dormant = leak_.dormant;
    const bool was_saved = leak_.saved;
    for (const Effect& effect : effects) {
      if (!applies(effect, call_, driver_)) continue;
      if (is_consumption(effect.action) || effect.action == Action::direct) {
        if (const Fate fate = read(effect); fate != Fate::unchanged) return fate;
      } else if (reaches(effect)) {
        leak_.being_set = leak_.being_set || note_write_or_save(effect);
      }
    }
    if (leak_.being_set) return Fate::unchanged;
    note_role();
    if (leak_.dormant && opens_a_gate()) leak_.dormant = false;
    return leak_.dormant != was_dormant || leak_.saved != was_saved ? Fate::rearm : Fate::unchanged;
  }

 private:
  [[nodiscard]] Fate follow_while_unreadable(std::span<const Effect> effects) const {
    const bool is_cause =
        number_ == (context_.inside_begin() ? inside_begin_setting() : table::setting_of(Id::list_index));
    if (!is_cause && !(setting_.between_begin_end && context_.inside_begin())) return Fate::unchanged;
    for (const Effect& effect : effects) {
      if (is_cause && effect.action == Action::direct) return Fate::used;
      if (is_cause && effect.action == Action::write) return Fate::overwritten;
    }
    return Fate::unchanged;
  }

  bool reaches(const Effect& effect) {
    const Indices indices = indices_of(effect, call_, driver_, units_);
    return leak_.place.index == kEveryIndex ? indices.first < indices.end
                                            : indices.contains(leak_.place.index);
  }

  // Returns whether the call ends the leak, if it succeeds. A region's writes are judged when it ends, since
  // it may undo them.
  bool note_write_or_save(const Effect& effect) {
    const bool in_region = call_.thread.run != nullptr;
    if (is_save(effect.action)) {
      leak_.saved = leak_.saved || !in_region;
      return false;
    }
    leak_.dormant = false;
    if (effect.action != Action::write || in_region || leak_.saved) return false;
    if (leak_.place.index == kEveryIndex && effect.index != IndexFrom::all) return false;
    const auto object = object_of(effect, call_, driver_, units_);
    return object && object->object == leak_.place.object;
  }

  void note_role() {
    const Role role = call_.behaviour.role;
    const std::uint32_t bits = role == Role::push_attributes          ? setting_.attribute_bits
                               : role == Role::push_client_attributes ? setting_.client_attribute_bits
                                                                      : 0;
    if ((bits & call_.number(0)) != 0 && call_.thread.run == nullptr) leak_.saved = true;
  }

  [[nodiscard]] bool opens_a_gate() const {
    const Role role = call_.behaviour.role;
    if (role == Role::pop_attributes || role == Role::pop_client_attributes || role == Role::call_list ||
        role == Role::call_lists)
      return true;
    if ((role == Role::assign_unit || role == Role::link_program) && depends_on_uniforms(number_))
      return true;
    return std::ranges::any_of(gates_of(number_), [&](SettingNumber gate) {
      return std::ranges::any_of(effects_on(gate, call_.behaviour_number), [&](const Effect& effect) {
        return is_write(effect.action) && applies(effect, call_, driver_);
      });
    });
  }

  [[nodiscard]] bool set_by_open_region() const {
    table::Place place = leak_.place;
    if (place.index == kEveryIndex) place.index = 0;
    return std::ranges::any_of(call_.thread.open_runs(), [&](const auto& run) {
      const Mark* mark = run->home.get() == &context_ ? run->log.find_mark(number_, place) : nullptr;
      return mark != nullptr && mark->written_at >= leak_.made_at;
    });
  }

  Fate read(const Effect& effect) {
    // Whether a list draws, and with what enabled, is not known.
    const bool is_list = call_.behaviour.role == Role::call_list || call_.behaviour.role == Role::call_lists;
    const bool gated = effect.action == Action::consume && !is_list;
    if ((gated && leak_.dormant) || !reaches(effect) || set_by_open_region()) return Fate::unchanged;
    const bool bindable = setting_.owner != Owner::context && setting_.owner < Owner::texture;
    bool reads = !bindable || bound_object(driver_, setting_.owner) == leak_.place.object;

    if (reads && gated) {
      reads = gates_.is_enabled(number_, leak_.place.index) &&
              gates_.condition_holds(number_, leak_.place) != Answer::no;
    }
    if (const unsigned held = reads ? rows_held(driver_, units_, leak_) : 0; held != 0) {
      drop_rows(leak_, ~held);
      return Fate::used;
    }
    if (reads && !leak_.saved && call_.thread.run == nullptr) return Fate::overwritten;
    if (gated && (reads || setting_.condition != table::Condition::pixels_given)) leak_.dormant = true;
    return Fate::unchanged;
  }

  Call& call_;
  Context& context_;
  const table::Driver& driver_;
  table::Units& units_;
  Gates& gates_;
  LiveLeak& leak_;
  SettingNumber number_;
  const table::Setting& setting_;
};

}  // namespace

void add_live_leak(Context& context, FindingCounter& counter, const table::Row& row, table::Place place,
                   const Word* words) {
  // A region that leaks into a new object on each run must not grow the list for ever.
  constexpr std::size_t kMostLiveLeaks = 256;
  if (counter.used.load(std::memory_order_relaxed)) return;
  std::vector<LiveLeak>& leaks = context.live_leaks;
  auto leak = std::ranges::find_if(leaks, [&](const LiveLeak& old) {
    return old.setting == row.setting && old.place.index == place.index && old.place.object == place.object;
  });
  if (leak == leaks.end()) {
    if (leaks.size() == kMostLiveLeaks) {
      drop_rows(leaks.front(), ~0U);
      erase_dead(context);
    }
    leaks.emplace_back(row.setting, place);
    leak = leaks.end() - 1;
  }
  const std::size_t position = number_of(row) - table::kSettings[row.setting].first_row;
  drop_rows(*leak, 1U << position);
  ++counter.live;
  leak->rows |= 1U << position;
  leak->counters[position] = &counter;
  leak->dormant = leak->saved = false;
  leak->made_at = ++context.leaks_so_far;
  std::copy_n(words + row.offset, row.words(), &leak->words[row.offset]);
}

void hand_over_leak(Context& context, FindingCounter& counter, const table::Row& row, table::Place place,
                    const Word* words) {
  const std::scoped_lock lock(context.handover_mutex);
  std::erase_if(context.handed_over, [&](const HandedOverLeak& old) { return old.counter == &counter; });
  context.handed_over.push_back(
      {&counter, &row, place, {words, words + table::kSettings[row.setting].words}});
}

void adopt_handed_over_leaks(Context& context) {
  const std::scoped_lock lock(context.handover_mutex);
  for (const HandedOverLeak& leak : std::exchange(context.handed_over, {})) {
    add_live_leak(context, *leak.counter, *leak.row, leak.place, leak.words.data());
  }
}

void drop_replaced_leaks(Context& context, Run& run) {
  for (LiveLeak& leak : context.live_leaks) {
    const std::uint32_t index = leak.place.index == kEveryIndex ? 0 : leak.place.index;
    const Record* record = run.log.find(leak.setting, {index, leak.place.object, leak.place.target});
    if (record == nullptr || !record->read) continue;
    leak.dormant = false;
    const Word* latest = run.log.latest(*record) + (record->count == 1 ? 0 : index * record->about().words);
    if (!leak.saved) drop_rows(leak, ~rows_still_in(leak, latest));
  }
  erase_dead(context);
}

bool follow_live_leaks(Call& call, table::Units& units) {
  Context& context = *call.thread.context;
  Gates gates(call, units);
  bool changed = false;
  for (LiveLeak& leak : context.live_leaks) {
    leak.being_set = false;
    const Fate fate = Follower(call, units, gates, leak).follow();
    if (fate == Fate::used) {
      const report::Call used_by = call.record()->describe();
      for_each_row(leak.rows, [&](std::size_t row) { journal().add_use(*leak.counters[row], used_by); });
    }
    if (fate >= Fate::used) drop_rows(leak, ~0U);
    changed = changed || fate != Fate::unchanged;
  }
  if (changed) {
    erase_dead(context);
    rearm(context);
    keep_report_fresh();
  }
  return std::ranges::any_of(context.live_leaks, &LiveLeak::being_set);
}

void confirm_overwrites(Call& call) {
  Context& context = *call.thread.context;
  if (!call.outcome.answered) {
    collect_errors(call.thread);
    call.forward();
  }
  std::optional<bool> rejected;
  table::Units units(context.gl());
  for (LiveLeak& leak : context.live_leaks) {
    if (!leak.being_set) continue;
    const bool unchanged = context.readable() && rows_held(context.gl(), units, leak) == leak.rows;
    if (unchanged && !rejected) rejected = collect_errors(call.thread);
    if (!unchanged || !*rejected) drop_rows(leak, ~0U);
    leak.being_set = false;
  }
  erase_dead(context);
  rearm(context);
  keep_report_fresh();
}

}  // namespace glstatewatch
