#include "calls/needs.hpp"

#include <map>
#include <vector>

namespace glstatewatch {
namespace {

template <class Visit>
void for_each_behaviour(std::initializer_list<Role> roles, Visit visit) {
  static const auto& kOfRole = *[] {
    auto* lists = new std::map<Role, std::vector<std::size_t>>;
    for (std::size_t number = 0; number < kBehaviourCount; ++number)
      (*lists)[kBehaviours[number].role].push_back(number);
    return lists;
  }();
  for (const Role role : roles) {
    for (const std::size_t number : kOfRole.at(role)) visit(number);
  }
}

}  // namespace

void Needs::add(const Effect& effect) {
  if (is_by_key(effect)) return add_by_key(effect.behaviour, effect.tests[0].value);
  filter.flags[effect.behaviour] |= CallFilter::kAlways;
}

void Needs::add_writes_of(SettingNumber setting) {
  for (const Effect& effect : effects_in(kEffectsOfSetting[setting])) {
    if (is_write(effect.action)) add(effect);
  }
}

void Needs::add(std::initializer_list<Role> roles) {
  for_each_behaviour(roles, [&](std::size_t number) { filter.flags[number] = CallFilter::kAlways; });
}

void Needs::add_if_hooked(std::initializer_list<Role> roles) {
  for_each_behaviour(roles, [&](std::size_t number) { if_hooked.set(number); });
}

}  // namespace glstatewatch
