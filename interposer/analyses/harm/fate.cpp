#include "analyses/harm/fate.hpp"

#include <algorithm>

namespace glstatewatch {
namespace {

// Looks at one call for one leak.
class Follower {
 public:
  Follower(Call& call, table::Units& units, Gates& gates, LiveLeak& leak)
      : call_(call),
        context_(call.context()),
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
    return leak_.dormant != was_dormant || leak_.saved != was_saved ? Fate::needs_other_calls
                                                                    : Fate::unchanged;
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
    if (role == Role::pop_attributes || role == Role::pop_client_attributes || calls_lists(role)) return true;
    if (role == Role::link_program || (role == Role::assign_unit && depends_on_uniforms(number_)))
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

  [[nodiscard]] FindingCounter& first_counter() const {
    return *leak_.counters[std::countr_zero(leak_.rows)];
  }

  // That is no harm, but it means that the value must not be taken from the SDK.
  [[nodiscard]] Fate note_reliance(unsigned rows) const {
    leak_.for_each_row(rows, [&](std::size_t row) {
      if (!leak_.counters[row]->relied_on.exchange(true))
        journal().amend(*leak_.counters[row], [](report::Finding& finding) { finding.relied_on = true; });
    });
    return Fate::unchanged;
  }

  [[nodiscard]] bool is_callers_own() const {
    return call_.thread.run != nullptr && leak_.rows != 0 && first_counter().author.same_as(call_.author());
  }

  Fate read(const Effect& effect) {
    // Whether a list draws, and with what enabled, is not known.
    const bool is_list = calls_lists(call_.behaviour.role);
    const bool gated = effect.action == Action::consume && !is_list;
    if ((gated && leak_.dormant) || !reaches(effect) || set_by_open_region()) return Fate::unchanged;
    const bool own = is_callers_own();
    if (own && (effect.action == Action::direct || first_counter().relied_on)) return Fate::unchanged;
    const bool bindable = setting_.owner != Owner::context && !is_shared(setting_.owner);
    bool reads = !bindable || bound_object(driver_, setting_.owner) == leak_.place.object;

    if (reads && gated) {
      reads = gates_.is_enabled(number_, leak_.place.index) &&
              gates_.condition_holds(number_, leak_.place) != Answer::no;
    }
    if (const unsigned held = reads ? leak_.rows_held(context_, units_) : 0; held != 0) {
      if (own) return note_reliance(held);
      leak_.drop_rows(~held);
      return Fate::used;
    }
    if (own) return Fate::unchanged;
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

Fate fate_of(LiveLeak& leak, Call& call, table::Units& units, Gates& gates) {
  leak.being_set = false;
  return Follower(call, units, gates, leak).follow();
}

void add_needs_of(const LiveLeak& leak, Needs& needs) {
  const SettingNumber number = leak.setting;
  const table::Setting& setting = table::kSettings[number];
  for (const Effect& effect : effects_in(kEffectsOfSetting[number])) {
    const bool idle =
        (effect.action == Action::consume && leak.dormant) || (is_save(effect.action) && leak.saved);
    if (!idle) needs.add(effect);
  }
  if (setting.attribute_bits != 0) needs.add({Role::push_attributes});
  if (setting.client_attribute_bits != 0) needs.add({Role::push_client_attributes});
  if (!leak.dormant) return;
  needs.add({Role::pop_attributes, Role::pop_client_attributes, Role::call_list, Role::call_lists,
             Role::link_program});
  if (depends_on_uniforms(number)) needs.add({Role::assign_unit});
  for (const SettingNumber gate : gates_of(number)) {
    for (const Effect& effect : effects_in(kEffectsOfSetting[gate])) {
      if (is_write(effect.action)) needs.add(effect);
    }
  }
}

}  // namespace glstatewatch
