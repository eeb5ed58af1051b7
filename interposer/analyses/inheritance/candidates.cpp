#include "analyses/inheritance/candidates.hpp"

#include <algorithm>

#include "recording/changes/unrecorded_changes.hpp"
#include "rows.hpp"

namespace glstatewatch {
namespace {

Candidate candidate_for(const Effect& effect, const table::Driver& driver) {
  const table::Setting& setting = table::kSettings[effect.setting];
  const auto enables = setting.enabled_by.view();
  const bool one_enable = effect.action == Action::consume && enables.size() == 1;
  Candidate candidate{&effect,
                      nullptr,
                      {},
                      effect.setting,
                      one_enable ? enables[0] : effect.setting,
                      effect.action == Action::consume ? setting.condition : table::Condition::always,
                      setting.owner == Owner::vertex_array};
  const bool simple = setting.owner == Owner::context && setting.words <= candidate.initial.size() &&
                      (setting.spread == table::Spread::none || setting.spread == table::Spread::fan_out);
  const auto put = [&](const table::Row& row) {
    return put_default(driver, row, 0, candidate.initial.data());
  };
  if (simple && std::ranges::all_of(setting.rows(), put)) candidate.read = setting.read;
  return candidate;
}

bool can_be_inherited(const table::Setting& setting) {
  return setting.inheritable && !setting.paired && setting.condition != table::Condition::doubtful &&
         (setting.owner == Owner::context || setting.owner == Owner::vertex_array);
}

bool is_inheritable(const Effect& effect) { return can_be_inherited(table::kSettings[effect.setting]); }

[[gnu::cold, gnu::noinline]] std::unique_ptr<Inheritable> inheritable_by(const Behaviour& behaviour,
                                                                         const table::Driver& driver) {
  auto inheritable = std::make_unique<Inheritable>();
  for (const Effect& effect : effects_in(behaviour.consumed)) {
    if (driver.placements[effect.setting].end == 0 || !is_inheritable(effect)) continue;
    Slice& slice = inheritable->of_setting[effect.setting];
    if (slice.count++ == 0) slice.first = static_cast<std::uint32_t>(inheritable->candidates.size());
    inheritable->candidates.push_back(candidate_for(effect, driver));
    inheritable->all.add(effect.setting);
    inheritable->reads_pixels |= table::kSettings[effect.setting].condition == table::Condition::pixels_given;
    for (const Test& test : effect.tests) {
      inheritable->tests_matrix_mode |= test.argument == kMatrixMode;
      if (test.argument < kMostArguments) inheritable->tested_arguments |= 1U << test.argument;
    }
  }
  inheritable->depends_on_arguments =
      inheritable->reads_pixels || inheritable->tests_matrix_mode || inheritable->tested_arguments != 0;
  return inheritable;
}

// No enable that gates other state is on by default.
[[gnu::noinline]] void leave_out_untouched(Inheritable& inheritable, const UntouchedDefaults& untouched) {
  inheritable.touched = {};
  for (const Candidate& each : inheritable.candidates) {
    if (!untouched.has(each.setting) && !untouched.has(each.enable)) inheritable.touched.add(each.setting);
  }
}

struct Gating {
  SettingSet gates;
  std::array<SettingSet, table::kAllSettings> gated_by;
};

const Gating& gating() {
  static const Gating& kGating = *[] {
    auto* found = new Gating;
    for (SettingNumber setting = 0; setting < table::kAllSettings; ++setting) {
      for (const SettingNumber gate : gates_of(setting)) {
        if (!is_gate(gate) || !can_be_inherited(table::kSettings[setting])) continue;
        found->gates.add(gate);
        found->gated_by[gate].add(setting);
      }
    }
    return found;
  }();
  return kGating;
}

}  // namespace

// What a list draws, and under which state, is not known.
bool can_inherit(const Behaviour& behaviour) {
  return !calls_lists(behaviour.role) && std::ranges::any_of(effects_in(behaviour.consumed), is_inheritable);
}

[[gnu::noinline]] void Candidates::start_over(Context& context) {
  const UntouchedDefaults& untouched = untouched_defaults(context);
  if (version_ == 0) unwatched_gates_ = gating().gates;
  const bool has_shrunk = std::exchange(version_, untouched.version()) != untouched.version();
  inputs.known = false;
  for (Inheritable* each : in_use_) {
    if (has_shrunk) leave_out_untouched(*each, untouched);
    each->open = each->touched;
    each->standing = each->rests_on_value = each->rests_on_gates = {};
    each->due_in = 0;
  }
}

[[gnu::noinline]] void Candidates::take_in_changes(Context& context, bool audited) {
  const Gating& known = gating();
  const bool is_all = context.changes.take_all();
  for (const SettingNumber setting : context.changes.take()) {
    if (known.gates.has(setting)) unwatched_gates_.add(setting);
    if (is_all) continue;
    for (Inheritable* each : in_use_) {
      if (!each->rests_on_value.has(setting)) continue;
      each->open.add(setting);
      each->standing.remove(setting);
    }
    if (!known.gates.has(setting)) continue;
    const SettingSet& gated = known.gated_by[setting];
    if (gated.has(table::setting_of(Id::texture_binding_2d))) inputs.known = false;
    for (Inheritable* each : in_use_) {
      each->open.add(gated & each->rests_on_gates);
      each->standing.remove(gated);
      each->due.add(gated & (audited ? each->all : each->open));
      each->any_due = true;
    }
  }
  if (is_all) start_over(context);
}

Inheritable& Candidates::of(const Call& call, bool audited) {
  Context& context = call.context();
  std::unique_ptr<Inheritable>& known = by_behaviour_[call.behaviour_number];
  if (!known) [[unlikely]] {
    known = inheritable_by(call.behaviour, context.gl());
    leave_out_untouched(*known, untouched_defaults(context));
    known->open = known->touched;
    in_use_.push_back(known.get());
  }
  if (context.changes.any()) take_in_changes(context, audited);
  if (audited) inputs.known = false;
  if (std::exchange(known->due_in, context.changes.stretch()) != context.changes.stretch() ||
      known->has_other_arguments(call))
    known->due = audited ? known->all : known->open;
  known->any_due = false;
  if (known->depends_on_arguments) known->searched_with = known->key_of(call);
  return *known;
}

void Candidates::add_deciding_values(std::uint16_t behaviour, SettingSet& settings) const {
  const Inheritable* known = by_behaviour_[behaviour].get();
  if (known == nullptr) return;
  SettingSet concluded = known->rests_on_value;
  concluded.remove(known->open);
  settings.add(concluded);
  settings.add(known->standing);
}

void Candidates::watch_gates(StateChanges& changes) {
  std::exchange(unwatched_gates_, {}).for_each([&](SettingNumber gate) { changes.watch(gate); });
}

void Candidates::conclude(Inheritable& inheritable, SettingNumber setting, Conclusion conclusion,
                          StateChanges& changes) {
  if (conclusion == Conclusion::none) return;
  conclusion == Conclusion::standing ? inheritable.standing.add(setting) : inheritable.open.remove(setting);
  conclusion == Conclusion::initial ? inheritable.rests_on_gates.remove(setting)
                                    : inheritable.rests_on_gates.add(setting);
  if (conclusion == Conclusion::unread) return inheritable.rests_on_value.remove(setting);
  inheritable.rests_on_value.add(setting);
  changes.watch(setting);
}

}  // namespace glstatewatch
