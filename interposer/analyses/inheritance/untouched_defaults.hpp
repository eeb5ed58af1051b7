// The settings that were seen at their default and that no call has set since. A region cannot inherit them,
// so they need no reading. Their setters are watched; the first such call takes a setting off the list for
// good.
#pragma once

#include <bitset>

#include "calls/needs.hpp"

namespace glstatewatch {

class UntouchedDefaults {
 public:
  [[nodiscard]] bool has(SettingNumber setting) const { return untouched_[setting]; }
  [[nodiscard]] const Needs& needs() const { return setters_; }

  // Changes with the list.
  [[nodiscard]] std::uint32_t version() const { return version_; }

  void add(SettingNumber setting);
  void remove(SettingNumber setting);

  // `key` is the call's first argument.
  void note_call(std::uint16_t behaviour, std::uint32_t key) {
    if (setters_.filter.catches(behaviour, key)) remove_caught(behaviour, key);
  }

 private:
  void remove_caught(std::uint16_t behaviour, std::uint32_t key);
  void list_setters_again();

  std::uint32_t version_ = 1;
  std::bitset<table::kAllSettings> untouched_;
  std::bitset<table::kAllSettings> removed_;
  Needs setters_;
};

}  // namespace glstatewatch
