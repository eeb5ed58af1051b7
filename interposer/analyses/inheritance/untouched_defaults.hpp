// The settings that were seen at their default and that no call has set since. A region cannot inherit them,
// so they need no reading. Their setters are armed; the first such call takes a setting off the list for
// good.
#pragma once

#include <bitset>

#include "platform/arming.hpp"

namespace glstatewatch {

class UntouchedDefaults {
 public:
  [[nodiscard]] bool has(SettingNumber setting) const { return untouched_[setting]; }
  [[nodiscard]] const Arming& arming() const { return arming_; }

  // Changes with the list.
  [[nodiscard]] std::uint32_t version() const { return version_; }

  void add(SettingNumber setting);
  void remove(SettingNumber setting);

  // Returns whether the list changed. `key` is the call's first argument.
  bool note_call(std::uint16_t behaviour, std::uint32_t key) {
    return arming_.catches(behaviour, key) && remove_caught(behaviour, key);
  }

 private:
  bool remove_caught(std::uint16_t behaviour, std::uint32_t key);
  void arm_again();

  std::bitset<table::kAllSettings> untouched_;
  std::bitset<table::kAllSettings> removed_;
  Arming arming_;
  std::uint32_t version_ = 1;
};

}  // namespace glstatewatch
