// Some fifty values can be written between glBegin and glEnd, where none can be read. So a run reads those
// that runs have written before, ahead of its first glBegin. Of the others the context keeps an earlier
// reading, for as long as no call may have changed them.
#pragma once

#include <vector>

#include "access.hpp"
#include "runs/run.hpp"

namespace glstatewatch {

// Of one context.
class CurrentValues {
 public:
  // Before a glBegin. It does nothing for the run's later ones.
  void read_ahead(Run& run, table::Units& units);
  [[nodiscard]] static bool were_read_for(const Run& run) {
    const auto* own = run.attachments.find<OfRun>();
    return own != nullptr && own->run == run.serial;
  }

  // After a glBegin, for a record that has not been read. Null unless it is one of these, and known.
  [[nodiscard]] const Word* value_before(const Run& run, const Record& record) const;

  // At its end.
  void note_run(Run& run);

 private:
  struct OfRun {
    std::uint64_t run = 0;  // The serial number of the last that has read ahead.
    std::uint64_t era = 0;  // In which it has relied on the kept values, or 0.
  };

  struct Kept {
    SettingNumber setting;
    std::uint32_t end;          // Of its indices.
    std::uint32_t offset;       // In `words_`.
    std::uint64_t written = 0;  // A bit for each index.
  };

  void list_settings(const table::Driver& driver);
  [[nodiscard]] std::size_t position_of(SettingNumber setting) const;

  std::vector<Kept> kept_;
  std::vector<Word> words_;
  std::uint64_t last_run_ = 0;  // That has relied on them.
};

}  // namespace glstatewatch
