// Changes state for the length of a scope.
#pragma once

#include <array>
#include <vector>

#include "calls/invocation.hpp"
#include "findings/subject.hpp"

namespace glstatewatch::proof {

// One instance of a setting.
struct alignas(8) Words : std::array<Word, table::kMostWords> {};

// One row that is not as it should be. The index may be kEveryIndex.
struct Dispute {
  [[nodiscard]] const table::Setting& setting() const { return table::kSettings[row->setting]; }
  [[nodiscard]] bool is(Id id) const { return row == &table::row_of(id); }
  [[nodiscard]] bool shares_instance_with(const Dispute& other) const {
    return row->setting == other.row->setting && place.index == other.place.index &&
           place.object == other.place.object && (place.object != 0 || place.target == other.place.target);
  }

  // What a call may do to the setting.
  [[nodiscard]] std::span<const Effect> effects_of(const Invocation& call) const;

  // Whether the driver still has the value `as_is`.
  [[nodiscard]] bool holds(const table::Driver& driver) const;

  const table::Row* row = nullptr;
  table::Place place;
  Words as_is{};
  Words should_be{};
  bool stale = false;  // It should be what the reader left in an earlier run.
};

// The values of some instances of a setting: one, or all where it fans out.
struct Reading {
  SettingNumber setting;
  table::Place place;
  std::vector<Words> instances;
};

// What vertices change as they are given: the current colour, the material and the like.
std::vector<Reading> read_current_values(const table::Driver& driver);

// Its methods throw Unprovable, rather than make a change that they could not undo.
class Override {
 public:
  explicit Override(const table::Driver& driver) : driver_(driver) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override();

  void heal(const Dispute& dispute);

  // Turns off all that would alter a blit or a read-back.
  void clear_the_way();

  // They are put back last, since draws and other state change them unasked. Call it first.
  void keep_current_values();
  void set_current_values(const std::vector<Reading>& values);

 private:
  template <class Edit>
  void change(const table::Row& row, table::Place place, Edit edit);
  void keep_other_views(const Reading& attribute);

  const table::Driver& driver_;
  std::vector<Reading> kept_;
};

}  // namespace glstatewatch::proof
