// Which of a context's settings may have changed since somebody looked at them.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "driver.hpp"

namespace glstatewatch {

class StateChanges {
 public:
  using Setting = glstate::table::SettingNumber;

  [[nodiscard]] bool is_relied_on(Setting setting) const {
    return entries_[setting].read_in != 0 || entries_[setting].watched;
  }

  // Before a call that may change it. Returns whether anybody relied on it.
  bool note(Setting setting) {
    if (!is_relied_on(setting)) return false;
    Entry& entry = entries_[setting];
    entry.read_in = 0;
    if (std::exchange(entry.watched, false)) changed_[count_++] = setting;
    if (setting == narrowed_) narrowed_in_ = 0;
    return true;
  }

  // Its value stays, but what that names is another from now on.
  void note_edit(Setting setting) {
    if (std::exchange(entries_[setting].watched, false)) changed_[count_++] = setting;
  }

  void note_all() {
    all_ = true;
    ++era_;
  }

  [[nodiscard]] std::uint64_t era() const { return era_; }

  // A stretch ends whenever a run begins or ends.
  [[nodiscard]] std::uint64_t stretch() const { return stretch_; }
  void end_stretch() { ++stretch_; }

  // In a run: the driver's value of a selector or binding, which is asked for again only after a write.
  // `unit` is the active one, for state per unit.
  std::uint32_t value_of(const glstate::table::Driver& driver, Setting setting, std::uint16_t unit = 0) {
    Entry& entry = entries_[setting];
    if (entry.read_in != era_ || entry.unit != unit) read(driver, setting, unit);
    return entry.value;
  }
  [[nodiscard]] const std::uint32_t* known_value_of(Setting setting, std::uint16_t unit = 0) const {
    const Entry& entry = entries_[setting];
    return entry.read_in == era_ && entry.unit == unit ? &entry.value : nullptr;
  }
  [[nodiscard]] bool is_known_as(Setting setting, std::uint32_t value) const {
    return entries_[setting].read_in == era_ && entries_[setting].value == value;
  }

  // After `note`, for a write that cannot fail.
  void know_as(Setting setting, std::uint32_t value) {
    entries_[setting].read_in = era_;
    entries_[setting].value = value;
  }

  // For one watcher. It learns of the next change to each setting that it watches, and takes all of those
  // before it watches any again.
  void watch(Setting setting) { entries_[setting].watched = true; }

  // Of one binding that is not 0, for the rest of the stretch or until it is noted.
  void watch_only_for_zero(Setting setting) {
    narrowed_ = setting;
    narrowed_in_ = stretch_;
  }
  [[nodiscard]] bool is_watched_only_for_zero(Setting setting) const {
    return narrowed_in_ == stretch_ && narrowed_ == setting && entries_[setting].watched;
  }

  // For a change that the watcher does not care for. Returns whether the value was known.
  bool forget(Setting setting) { return std::exchange(entries_[setting].read_in, 0) != 0; }

  [[nodiscard]] bool any() const { return count_ != 0 || all_; }
  [[nodiscard]] bool any_but_not_all() const { return count_ != 0 && !all_; }
  bool take_all() { return std::exchange(all_, false); }
  std::span<const Setting> take() { return {changed_.data(), std::exchange(count_, 0)}; }

 private:
  struct Entry {
    std::uint64_t read_in = 0;
    std::uint32_t value = 0;
    std::uint16_t unit = 0;
    bool watched = false;
  };

  [[gnu::noinline]] void read(const glstate::table::Driver& driver, Setting setting, std::uint16_t unit) {
    Entry& entry = entries_[setting];
    entry.value = driver.integer(glstate::table::kSettings[setting].rows().front().token_value);
    entry.read_in = era_;
    entry.unit = unit;
  }

  std::uint64_t stretch_ = 1;
  std::uint64_t era_ = 1;  // Ends when anything may have changed.
  std::uint64_t narrowed_in_ = 0;
  Setting narrowed_ = 0;
  std::uint32_t count_ = 0;
  bool all_ = true;
  std::array<Entry, glstate::table::kAllSettings> entries_{};
  std::array<Setting, glstate::table::kAllSettings> changed_{};
};

}  // namespace glstatewatch
