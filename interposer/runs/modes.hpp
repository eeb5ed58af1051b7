// A loop may go back and forth between a few values of a selector or a gate. In place of an upset for each
// change, the last writes of those settings make up a number, the mode, and a repetition holds in one mode.
// The stubs work out the next mode by themselves.
#pragma once

#include <array>
#include <span>

#include "contexts/context.hpp"
#include "runs/repetition.hpp"
#include "runs/touch_log.hpp"

namespace glstatewatch {

// The arguments with which the setter of a selector cannot fail.
struct SureValues {
  [[nodiscard]] bool has(std::uint32_t value) const { return value - lowest <= above; }

  std::uint32_t lowest;
  std::uint32_t above;
};

inline bool is_plain_selector(SettingNumber setting) {
  return setting == kActiveUnit || setting == table::setting_of(Id::matrix_mode);
}

inline SureValues sure_values_of(SettingNumber selector, const table::Driver& driver) {
  if (selector != kActiveUnit) return {GL_MODELVIEW, GL_PROJECTION - GL_MODELVIEW};
  return {GL_TEXTURE0, driver.placements[table::setting_of(Id::texture_binding_2d)].end - 1U};
}

// After a write of it has been noted. That saves asking the driver before each call that it steers.
inline void note_selection(Context& context, SettingNumber setting, std::uint32_t value) {
  if (is_plain_selector(setting) && sure_values_of(setting, context.gl()).has(value))
    context.changes.know_as(setting, value);
}

// Of one run, and one stretch.
class Modes {
 public:
  static bool steers(const Context& context, const Record& record) {
    return record.steers_in == context.changes.stretch();
  }

  // From now on each write that joins its repeats changes the mode, or is an upset. False if there are too
  // many.
  bool enlist(Context& context, Record& record);

  // After a call has joined the repeats of records that steer, and has changed them.
  void turn(Context& context, TouchLog& log, std::span<Record* const> records);

  // For the same call, if it `has_turned`.
  void repeat_turn(Context& context, std::span<Record* const> records, Repetition& repetition) const;

  // In place of `turn`, for a write that has changed nothing.
  void stay() { mode_before_ = 0; }
  [[nodiscard]] bool has_turned() const { return mode_before_ != 0; }

  // Before anything relies on what the context has cached, if the stubs may have changed the mode.
  void catch_up(Context& context, TouchLog& log);
  void note_mode_of_stubs(std::uint64_t mode) { now_ = mode; }

  // Between two upsets, it is equal only where all that steers is.
  [[nodiscard]] std::uint64_t now() const { return now_; }

 private:
  struct Member {
    std::uint32_t position;   // Of its record, in the log.
    std::size_t writes_seen;  // By the serial number of its last repeat.
  };

  [[nodiscard]] std::span<Member> members_in(const Context& context) {
    return {members_.data(), stretch_ == context.changes.stretch() ? count_ : 0};
  }

  std::uint64_t stretch_ = 0;
  std::uint64_t now_ = 0;
  std::uint64_t mode_before_ = 0;  // The last turn.
  std::size_t count_ = 0;
  std::array<Member, 12> members_{};
};

}  // namespace glstatewatch
