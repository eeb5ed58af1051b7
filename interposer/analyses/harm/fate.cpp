#include "analyses/harm/fate.hpp"

#include <algorithm>

#include "analyses/reading/attribute_stacks.hpp"
#include "calls/setting_set.hpp"

namespace glstatewatch {
namespace {

constexpr SettingNumber kCurrentProgram = table::setting_of(Id::current_program);

// Rules most leaks out for a call, without a search.
struct Concerns {
  std::array<SettingSet, kBehaviourCount> reached;
  std::array<SettingSet, kBehaviourCount> written;
  std::array<SettingSet, table::kAllSettings> gates;
};

[[gnu::cold, gnu::noinline]] const Concerns& list_concerns() {
  auto* found = new Concerns;
  for (SettingNumber setting = 0; setting < table::kAllSettings; ++setting) {
    for (const SettingNumber gate : gates_of(setting)) found->gates[setting].add(gate);
    for (const Effect& effect : effects_in(kEffectsOfSetting[setting])) {
      found->reached[effect.behaviour].add(setting);
      if (is_write(effect.action)) found->written[effect.behaviour].add(setting);
    }
  }
  return *found;
}

const Concerns& concerns() {
  static const Concerns& kConcerns = list_concerns();
  return kConcerns;
}

bool may_change_any_state(Role role) { return pops_attributes(role) || calls_lists(role); }

bool may_assign_its_unit(const LiveLeak& leak, const Call& call) {
  const table::Condition condition = table::kSettings[leak.setting].condition;
  const std::span<const Parameter> parameters = call.function.parameters();
  if (condition != table::Condition::sampled_target && condition != table::Condition::sampled_unit)
    return depends_on_uniforms(leak.setting);
  return parameters.back().form != Form::int32 || call.number(parameters.size() - 1) == leak.place.index;
}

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
    const auto effects = concerns().reached[call_.behaviour_number].has(number_)
                             ? effects_on(number_, call_.behaviour_number)
                             : std::span<const Effect>();
    const std::uint64_t needs = leak_.needs();
    if (effects.size() == 1 && writes_one_index(effects[0])) leak_.only_write = effects.data();
    if (leak_.away && (may_change_any_state(call_.behaviour.role) || selects_its_unit())) leak_.away = false;
    // Only that a glBegin or a list is open can matter to a call there.
    if (!context_.readable()) {
      const Fate fate = follow_while_unreadable(effects);
      return fate == Fate::unchanged && leak_.needs() != needs ? Fate::needs_other_calls : fate;
    }
    if (setting_.owner == Owner::context && !setting_.needs_hooks && set_by_open_region()) {
      leak_.covered = true;
      return Fate::needs_other_calls;
    }
    for (const Effect& effect : effects) {
      if (!applies(effect, call_, driver_)) continue;
      if (is_read(effect.action)) {
        if (const Fate fate = read(effect); fate != Fate::unchanged) return fate;
      } else if (reaches(effect)) {
        leak_.being_set = leak_.being_set || note_write_or_save(effect);
      }
    }
    if (leak_.being_set) return Fate::unchanged;
    note_role();
    if (leak_.rests_on_gates()) note_gates();
    return leak_.needs() != needs ? Fate::needs_other_calls : Fate::unchanged;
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

  [[nodiscard]] bool writes_one_index(const Effect& effect) const {
    return is_write(effect.action) && effect.index == IndexFrom::argument &&
           effect.count_argument == kNoArgument && leak_.place.index != kEveryIndex &&
           call_.behaviour.role == Role::none &&
           !concerns().written[call_.behaviour_number].meets(concerns().gates[number_]);
  }

  [[nodiscard]] bool selects_its_unit() const {
    return concerns().written[call_.behaviour_number].has(kActiveUnit) &&
           call_.number(0) == GL_TEXTURE0 + leak_.place.index;
  }

  void note_gates() {
    if (call_.behaviour.role != Role::use_program) {
      if (opens_a_gate()) leak_.wake();
    } else if (concerns().gates[number_].has(kCurrentProgram) && !leak_.unread_under.has(call_.number(0))) {
      leak_.dormant = false;
    }
  }

  bool reaches(const Effect& effect) {
    const Indices indices = indices_of(effect, call_, driver_, units_);
    if (effect.index == IndexFrom::active_unit && leak_.place.index != kEveryIndex)
      leak_.away = !indices.contains(leak_.place.index) && !selects_its_unit();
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
    if (effect.action != Action::write || in_region || (leak_.saved && !leak_.pushed)) return false;
    if (leak_.place.index == kEveryIndex && effect.index != IndexFrom::all) return false;
    const auto object = object_of(effect, call_, driver_, units_);
    if (!object || object->object != leak_.place.object) return false;
    leak_.set_aside = leak_.pushed;
    return !leak_.pushed;
  }

  void note_role() {
    if (call_.thread.run != nullptr) return;
    if (pushes(call_, setting_)) leak_.saved = leak_.pushed = true;
    if (may_pop(call_, setting_)) leak_.pushed = leak_.set_aside = false;
  }

  [[nodiscard]] bool opens_a_gate() const {
    const Role role = call_.behaviour.role;
    if (may_change_any_state(role) || role == Role::link_program ||
        (role == Role::assign_unit && may_assign_its_unit(leak_, call_)))
      return true;
    if (!concerns().written[call_.behaviour_number].meets(concerns().gates[number_])) return false;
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
    if ((gated && leak_.dormant) || leak_.set_aside || !reaches(effect) || set_by_open_region())
      return Fate::unchanged;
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
    if (leak_.dormant && !reads && concerns().gates[number_].has(kCurrentProgram) && call_.behaviour.renders)
      leak_.unread_under.add(driver_.integer(GL_CURRENT_PROGRAM));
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
  return leak.covered ? Fate::unchanged : Follower(call, units, gates, leak).follow();
}

bool may_be_set_by(const LiveLeak& leak, const Call& call) {
  return concerns().written[call.behaviour_number].has(leak.setting);
}

bool is_plainly_unchanged_by(const LiveLeak& leak, const Call& call) {
  const Concerns& known = concerns();
  if (leak.covered) return true;
  if (known.reached[call.behaviour_number].has(leak.setting)) {
    const Effect* effect = leak.only_write;
    return effect != nullptr && effect->behaviour == call.behaviour_number &&
           call.number(effect->index_argument) - effect->index_base != leak.place.index;
  }
  const Role role = call.behaviour.role;
  if (role == Role::use_program)
    return !leak.dormant || leak.unread_under.has(call.number(0)) ||
           !known.gates[leak.setting].has(kCurrentProgram);
  if (role == Role::assign_unit) return !(leak.rests_on_gates() && may_assign_its_unit(leak, call));
  // Where enables are the only gates, this opens none.
  return table::kSettings[leak.setting].condition == table::Condition::always &&
         call.function.name() == "glDisable";
}

bool add_to_script(const LiveLeak& leak, const Call& call, Line& line) {
  if (leak.dormant && call.behaviour.role == Role::use_program)
    line.repetition.require_first_argument(call.number(0));
  if (!leak.covered && !may_read(call.behaviour_number, leak.setting)) return true;
  const table::Setting& setting = table::kSettings[leak.setting];
  Draft& draft = *call.thread.run->draft;
  if (setting.spread == table::Spread::active_unit) draft.depends_on.add(kActiveUnit);
  if (leak.covered) return true;
  draft.note_sdks_draw(line, call.number(0));
  draft.depends_on.add(leak.setting);
  return call.behaviour.renders && setting.owner == Owner::context;
}

void add_needs_of(const LiveLeak& leak, Needs& needs) {
  if (leak.covered) return;
  const SettingNumber number = leak.setting;
  const table::Setting& setting = table::kSettings[number];
  for (const Effect& effect : effects_in(kEffectsOfSetting[number])) {
    const bool idle = (effect.action == Action::consume && leak.dormant) ||
                      (is_save(effect.action) && leak.saved) ||
                      (effect.index == IndexFrom::active_unit && leak.away);
    if (!idle) needs.add(effect);
  }
  if (setting.attribute_bits != 0) needs.add({Role::push_attributes});
  if (setting.client_attribute_bits != 0) needs.add({Role::push_client_attributes});
  if (leak.pushed) needs.add({Role::pop_attributes, Role::pop_client_attributes});
  if (leak.away) {
    for (const Effect& effect : effects_in(kEffectsOfSetting[kActiveUnit])) {
      if (is_write(effect.action)) needs.add_by_key(effect.behaviour, GL_TEXTURE0 + leak.place.index);
    }
  }
  if (leak.away || leak.rests_on_gates())
    needs.add({Role::pop_attributes, Role::pop_client_attributes, Role::call_list, Role::call_lists});
  if (!leak.rests_on_gates()) return;
  needs.add({Role::link_program});
  if (depends_on_uniforms(number)) needs.add({Role::assign_unit});
  for (const SettingNumber gate : gates_of(number)) needs.add_writes_of(gate);
}

}  // namespace glstatewatch
