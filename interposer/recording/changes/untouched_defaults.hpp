// The settings that no call has set since their context was made. They are at their default, so a region
// cannot inherit them and they hold no name. Their setters are watched; the first such call takes a setting
// off the list for good.
#pragma once

#include "calls/needs.hpp"
#include "calls/setting_set.hpp"

namespace glstatewatch {

class UntouchedDefaults {
 public:
  UntouchedDefaults();

  [[nodiscard]] bool has(SettingNumber setting) const { return untouched_.has(setting); }
  [[nodiscard]] const SettingSet& all() const { return untouched_; }
  [[nodiscard]] const Needs& needs() const { return setters_; }

  // Changes with the list.
  [[nodiscard]] std::uint32_t version() const { return version_; }

  void remove(SettingNumber setting);

  // `key` is the call's first argument.
  [[nodiscard]] bool are_set_by(std::uint16_t behaviour, std::uint32_t key) const {
    return setters_.filter.catches(behaviour, key);
  }
  void remove_set_by(std::uint16_t behaviour, std::uint32_t key);

 private:
  void list_setters();

  std::uint32_t version_ = 0;
  SettingSet untouched_;
  Needs setters_;
};

}  // namespace glstatewatch
