// What it takes to undo a run, as data that outlives it.
#pragma once

#include <vector>

#include "runs/run.hpp"

namespace glstatewatch {

class Repairs {
 public:
  void plan(Run& run);

  // The run's context must be current and readable.
  void carry_out(const table::Driver& driver) const;

 private:
  struct Repair {
    SettingNumber setting;
    table::Place place;
    std::uint16_t count;
    std::size_t first_word;
  };

  std::vector<Repair> repairs_;
  std::vector<Word> words_;
};

}  // namespace glstatewatch
