#include "watch/live_leaks.hpp"

#include <algorithm>

#include "rows.hpp"
#include "watch/errors.hpp"
#include "watch/gates.hpp"
#include "watch/lifetime.hpp"

namespace glstatewatch {
namespace {

enum class Fate : std::uint8_t { unchanged, rearm, used, overwritten };

bool is_write(Action action) { return action <= Action::disturb; }
bool is_consumption(Action action) { return action == Action::consume || action == Action::consume_always; }

std::span<const Effect> effects_on(SettingNumber setting, std::uint16_t behaviour) {
  const auto found =
      std::ranges::equal_range(effects_in(kEffectsOfSetting[setting]), behaviour, {}, &Effect::behaviour);
  return {found.begin(), found.end()};
}

template <class Predicate>
void drop_if(ContextState& context, Predicate dead) {
  std::erase_if(context.live_leaks, [&](LiveLeak& leak) {
    if (!dead(leak)) return false;
    --leak.counter->live;
    return true;
  });
}

bool still_holds(const table::Driver& driver, table::Units& units, const LiveLeak& leak) {
  const table::Setting& setting = table::kSettings[leak.row->setting];
  const table::Placement& placement = driver.placements[leak.row->setting];
  const table::ObjectScope scope(driver, setting.owner, leak.place.object, leak.place.target);
  if (scope.problem() != glstate::Problem::none) return false;
  // A call that sets every index leaves them all alike.
  const bool every = leak.place.index == kEveryIndex;
  const std::uint32_t first = every ? 0 : leak.place.index;
  alignas(8) std::array<Word, table::kMostWords> now;
  for (std::uint32_t index = first; index < (every && !leak.being_set ? placement.end : first + 1); ++index) {
    units.select(setting, index);
    placement.read(driver, scope.place(index), now.data());
    if (same(*leak.row, now.data(), leak.words.data())) return true;
  }
  return false;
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
        number_(leak.row->setting),
        setting_(table::kSettings[number_]) {}

  Fate follow() {
    const auto effects = effects_on(number_, call_.function.behaviour);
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
    if (effect.action == Action::save) {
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
      return std::ranges::any_of(effects_on(gate, call_.function.behaviour), [&](const Effect& effect) {
        return is_write(effect.action) && applies(effect, call_, driver_);
      });
    });
  }

  [[nodiscard]] bool set_by_open_region() const {
    table::Place place = leak_.place;
    if (place.index == kEveryIndex) place.index = 0;
    return std::ranges::any_of(call_.thread.open_runs(), [&](const auto& run) {
      const Mark* mark = run->home.get() == &context_ ? run->log.find_mark(number_, place) : nullptr;
      return mark != nullptr && mark->written;
    });
  }

  Fate read(const Effect& effect) {
    const bool gated = effect.action == Action::consume;
    if ((gated && leak_.dormant) || !reaches(effect) || set_by_open_region()) return Fate::unchanged;
    const bool bindable = setting_.owner != Owner::context && setting_.owner < Owner::texture;
    bool reads = !bindable || bound_object(driver_, setting_.owner) == leak_.place.object;
    // Whether a list draws, and with what enabled, is not known.
    const bool is_list = call_.behaviour.role == Role::call_list || call_.behaviour.role == Role::call_lists;
    if (reads && gated && !is_list) {
      reads = gates_.is_enabled(number_, leak_.place.index) &&
              gates_.condition_holds(number_, leak_.place) != Answer::no;
    }
    if (reads && still_holds(driver_, units_, leak_)) return Fate::used;
    if (reads && !leak_.saved && call_.thread.run == nullptr) return Fate::overwritten;
    if (gated && (reads || setting_.condition != table::Condition::pixels_given)) leak_.dormant = true;
    return Fate::unchanged;
  }

  Call& call_;
  ContextState& context_;
  const table::Driver& driver_;
  table::Units& units_;
  Gates& gates_;
  LiveLeak& leak_;
  SettingNumber number_;
  const table::Setting& setting_;
};

void arm_for(const LiveLeak& leak, Arming& arming) {
  const SettingNumber number = leak.row->setting;
  const table::Setting& setting = table::kSettings[number];
  for (const Effect& effect : effects_in(kEffectsOfSetting[number])) {
    const bool idle =
        (effect.action == Action::consume && leak.dormant) || (effect.action == Action::save && leak.saved);
    if (!idle) arming.add(effect);
  }
  if (setting.attribute_bits != 0) arming.add(Role::push_attributes);
  if (setting.client_attribute_bits != 0) arming.add(Role::push_client_attributes);
  if (!leak.dormant) return;
  for (const Role role :
       {Role::pop_attributes, Role::pop_client_attributes, Role::call_list, Role::call_lists})
    arming.add(role);
  if (depends_on_uniforms(number)) {
    arming.add(Role::assign_unit);
    arming.add(Role::link_program);
  }
  for (const SettingNumber gate : gates_of(number)) {
    for (const Effect& effect : effects_in(kEffectsOfSetting[gate])) {
      if (is_write(effect.action)) arming.add(effect);
    }
  }
}

void combine(const Arming& base, const Arming& more, Arming& both) {
  both.keys = more.keys;
  // Through a local, so that the compiler can use vector instructions.
  decltype(both.armed) armed;
  for (std::size_t i = 0; i < armed.size(); ++i) armed[i] = base.armed[i] | more.armed[i];
  both.armed = armed;
}

}  // namespace

void add_live_leak(ContextState& context, FindingCounter& counter, const table::Row& row, table::Place place,
                   const Word* words) {
  // A region that leaks into a new object on each run must not grow the list for ever.
  constexpr std::size_t kMostLiveLeaks = 1024;
  drop_if(context, [&](const LiveLeak& old) {
    return old.row == &row && old.place.index == place.index &&
           (old.place.object == place.object || old.counter == &counter);
  });
  if (counter.used.load(std::memory_order_relaxed) || context.live_leaks.size() == kMostLiveLeaks) return;
  ++counter.live;
  LiveLeak& leak = context.live_leaks.emplace_back(LiveLeak{&counter, &row, place, false, false, false, {}});
  std::copy_n(words, table::kSettings[row.setting].words, leak.words.begin());
}

void drop_replaced_leaks(ContextState& context, Run& run) {
  drop_if(context, [&](LiveLeak& leak) {
    const std::uint32_t index = leak.place.index == kEveryIndex ? 0 : leak.place.index;
    const Record* record = run.log.find(leak.row->setting, {index, leak.place.object, leak.place.target});
    if (record == nullptr || !record->read) return false;
    leak.dormant = false;
    const Word* latest = run.log.latest(*record) + ((index - record->place.index) * record->about().words);
    return !leak.saved && !same(*leak.row, latest, leak.words.data());
  });
}

bool follow_live_leaks(Call& call, table::Units& units) {
  ContextState& context = *call.thread.context;
  Gates gates(call, units);
  bool changed = false;
  drop_if(context, [&](LiveLeak& leak) {
    const Fate fate = leak.counter->used.load(std::memory_order_relaxed)
                          ? Fate::overwritten
                          : Follower(call, units, gates, leak).follow();
    if (fate == Fate::used) journal().add_use(*leak.counter, call.record()->describe());
    changed = changed || fate != Fate::unchanged;
    return fate >= Fate::used;
  });
  if (changed) {
    rearm(context);
    keep_report_fresh();
  }
  return std::ranges::any_of(context.live_leaks, &LiveLeak::being_set);
}

void confirm_overwrites(Call& call) {
  ContextState& context = *call.thread.context;
  if (!call.outcome.answered) call.forward();
  table::Units units(context.gl());
  drop_if(context, [&](LiveLeak& leak) {
    if (!leak.being_set) return false;
    if (!context.readable() || !still_holds(context.gl(), units, leak)) return true;
    leak.being_set = false;
    collect_errors(call.thread);
    return context.errors.empty();
  });
  rearm(context);
  keep_report_fresh();
}

void rearm(ContextState& context) {
  Arming& wanted = context.for_live_leaks;
  wanted = {};
  const LiveLeak* previous = nullptr;
  for (const LiveLeak& leak : context.live_leaks) {
    const bool covered = previous != nullptr && previous->row->setting == leak.row->setting &&
                         previous->dormant == leak.dormant && previous->saved == leak.saved;
    if (!covered) arm_for(leak, wanted);
    previous = &leak;
  }
  combine(always_armed(), wanted, context.outside_regions);
  combine(armed_in_regions(), wanted, context.inside_regions);
  if (!context.errors.empty()) context.outside_regions.add(Role::get_error);
  if (context.share->has_unbalanced_lists) {
    context.outside_regions.add(Role::call_list);
    context.outside_regions.add(Role::call_lists);
  }
}

}  // namespace glstatewatch
