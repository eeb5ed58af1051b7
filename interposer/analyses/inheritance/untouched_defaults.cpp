#include "analyses/inheritance/untouched_defaults.hpp"

namespace glstatewatch {
namespace {

void add_setters(SettingNumber number, Needs& needs) {
  for (const Effect& effect : effects_in(kEffectsOfSetting[number])) {
    if (is_write(effect.action)) needs.add(effect);
  }
  const table::Setting& setting = table::kSettings[number];
  if (setting.attribute_bits != 0) needs.add({Role::pop_attributes});
  if (setting.client_attribute_bits != 0) needs.add({Role::pop_client_attributes});
  needs.add({Role::call_list, Role::call_lists});
}

}  // namespace

void UntouchedDefaults::add(SettingNumber setting) {
  if (untouched_[setting] || removed_[setting]) return;
  untouched_.set(setting);
  add_setters(setting, setters_);
  ++version_;
}

void UntouchedDefaults::remove(SettingNumber setting) {
  if (!untouched_[setting]) return;
  removed_.set(setting);
  list_setters_again();
}

// A setting whose key merely collides with the call's goes too, or the call would be hooked for ever.
void UntouchedDefaults::remove_caught(std::uint16_t behaviour, std::uint32_t key) {
  for (std::size_t setting = 0; setting < untouched_.size(); ++setting) {
    if (!untouched_[setting]) continue;
    Needs own;
    add_setters(static_cast<SettingNumber>(setting), own);
    const bool shares_key =
        own.filter.keys[key & 0xFFU] != 0 && setters_.filter.flags[behaviour] == CallFilter::kByKey;
    if (shares_key || own.filter.catches(behaviour, key)) removed_.set(setting);
  }
  list_setters_again();
}

void UntouchedDefaults::list_setters_again() {
  untouched_ &= ~removed_;
  setters_ = {};
  for (std::size_t setting = 0; setting < untouched_.size(); ++setting) {
    if (untouched_[setting]) add_setters(static_cast<SettingNumber>(setting), setters_);
  }
  ++version_;
}

}  // namespace glstatewatch
