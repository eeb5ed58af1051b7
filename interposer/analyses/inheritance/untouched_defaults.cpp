#include "analyses/inheritance/untouched_defaults.hpp"

namespace glstatewatch {
namespace {

void arm_setters(SettingNumber number, Arming& arming) {
  for (const Effect& effect : effects_in(kEffectsOfSetting[number])) {
    if (is_write(effect.action)) arming.add(effect);
  }
  const table::Setting& setting = table::kSettings[number];
  if (setting.attribute_bits != 0) arming.add(Role::pop_attributes);
  if (setting.client_attribute_bits != 0) arming.add(Role::pop_client_attributes);
  arming.add(Role::call_list);
  arming.add(Role::call_lists);
}

}  // namespace

void UntouchedDefaults::add(SettingNumber setting) {
  if (untouched_[setting] || removed_[setting]) return;
  untouched_.set(setting);
  arm_setters(setting, arming_);
  ++version_;
}

void UntouchedDefaults::remove(SettingNumber setting) {
  if (!untouched_[setting]) return;
  removed_.set(setting);
  arm_again();
}

// A setting whose key merely collides with the call's goes too, or the call would be hooked for ever.
bool UntouchedDefaults::remove_caught(std::uint16_t behaviour, std::uint32_t key) {
  for (std::size_t setting = 0; setting < untouched_.size(); ++setting) {
    if (!untouched_[setting]) continue;
    Arming own;
    arm_setters(static_cast<SettingNumber>(setting), own);
    const bool shares_key = own.keys[key & 0xFFU] != 0 && arming_.armed[behaviour] == Arming::kByKey;
    if (shares_key || own.catches(behaviour, key)) removed_.set(setting);
  }
  arm_again();
  return true;
}

void UntouchedDefaults::arm_again() {
  untouched_ &= ~removed_;
  arming_ = {};
  for (std::size_t setting = 0; setting < untouched_.size(); ++setting) {
    if (untouched_[setting]) arm_setters(static_cast<SettingNumber>(setting), arming_);
  }
  ++version_;
}

}  // namespace glstatewatch
