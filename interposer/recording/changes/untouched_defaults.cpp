#include "recording/changes/untouched_defaults.hpp"

#include "contexts/object_types.hpp"

namespace glstatewatch {

// A pop needs no watching: it brings back only what was set before.
UntouchedDefaults::UntouchedDefaults() {
  for (SettingNumber number = 0; number < table::kAllSettings; ++number) {
    const table::Setting& setting = table::kSettings[number];
    if (!setting.paired && !setting.needs_hooks && !is_shared(setting.owner)) untouched_.add(number);
  }
  list_setters();
}

void UntouchedDefaults::remove(SettingNumber setting) {
  if (!has(setting)) return;
  untouched_.remove(setting);
  list_setters();
}

// A setting whose key merely collides with the call's goes too, or the call would be hooked for ever.
void UntouchedDefaults::remove_set_by(std::uint16_t behaviour, std::uint32_t key) {
  const bool caught_by_key = setters_.filter.flags[behaviour] == CallFilter::kByKey;
  const auto catches = [&](const Effect& effect) {
    if (!is_write(effect.action) || (effect.behaviour != behaviour && !caught_by_key)) return false;
    return Needs::is_by_key(effect) ? ((effect.tests[0].value ^ key) & 0xFFU) == 0
                                    : effect.behaviour == behaviour;
  };
  untouched_.for_each([&](SettingNumber setting) {
    if (std::ranges::any_of(effects_in(kEffectsOfSetting[setting]), catches)) untouched_.remove(setting);
  });
  list_setters();
}

void UntouchedDefaults::list_setters() {
  setters_ = {};
  untouched_.for_each([&](SettingNumber setting) {
    for (const Effect& effect : effects_in(kEffectsOfSetting[setting])) {
      if (is_write(effect.action)) setters_.add(effect);
    }
  });
  ++version_;
}

}  // namespace glstatewatch
