#include "analyses/inheritance/candidates.hpp"

#include <algorithm>

#include "analyses/reading/gates.hpp"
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
                      setting.owner == Owner::vertex_array,
                      0};
  const bool simple = setting.owner == Owner::context && setting.words <= candidate.initial.size() &&
                      (setting.spread == table::Spread::none || setting.spread == table::Spread::fan_out);
  const auto put = [&](const table::Row& row) {
    return put_default(driver, row, 0, candidate.initial.data());
  };
  if (simple && std::ranges::all_of(setting.rows(), put)) candidate.read = setting.read;
  return candidate;
}

bool is_inheritable(const Effect& effect) {
  const table::Setting& setting = table::kSettings[effect.setting];
  return setting.inheritable && !setting.paired && setting.condition != table::Condition::doubtful &&
         (setting.owner == Owner::context || setting.owner == Owner::vertex_array);
}

Inheritable inheritable_by(const Behaviour& behaviour, const table::Driver& driver) {
  Inheritable inheritable;
  for (const Effect& effect : effects_in(behaviour.consumed)) {
    if (driver.placements[effect.setting].end == 0 || !is_inheritable(effect)) continue;
    inheritable.candidates.push_back(candidate_for(effect, driver));
    inheritable.depends_on_arguments |=
        effect.tests[0].argument != kNoArgument ||
        table::kSettings[effect.setting].condition == table::Condition::pixels_given;
  }
  return inheritable;
}

// Candidates of one family are ruled out together.
int family_of(const Candidate& candidate) {
  if (candidate.in_vertex_array) return 2;
  return is_read_by_sampling(candidate.condition) ? 1 : 0;
}

void leave_out_untouched(Inheritable& inheritable, const UntouchedDefaults& untouched) {
  if (std::exchange(inheritable.version, untouched.version()) == untouched.version()) return;
  inheritable.touched = inheritable.candidates;
  // No enable that gates other state is on by default.
  std::erase_if(inheritable.touched,
                [&](const auto& each) { return untouched.has(each.setting) || untouched.has(each.enable); });
  auto& touched = inheritable.touched;
  std::ranges::sort(touched, {}, [](const auto& each) { return std::pair(family_of(each), each.effect); });
  for (std::size_t at = touched.size(); at-- > 1;) {
    if (family_of(touched[at]) == family_of(touched[at - 1]))
      touched[at - 1].family_follows = touched[at].family_follows + 1;
  }
}

}  // namespace

// What a list draws, and under which state, is not known.
bool can_inherit(const Behaviour& behaviour) {
  return !calls_lists(behaviour.role) && std::ranges::any_of(effects_in(behaviour.consumed), is_inheritable);
}

const Inheritable& Candidates::of(std::uint16_t behaviour, const table::Driver& driver) {
  std::optional<Inheritable>& known = by_behaviour_[behaviour];
  if (!known) known = inheritable_by(kBehaviours[behaviour], driver);
  leave_out_untouched(*known, untouched);
  return *known;
}

}  // namespace glstatewatch
