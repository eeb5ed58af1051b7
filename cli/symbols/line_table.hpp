// The source lines of one compilation unit.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include <elfutils/libdw.h>

namespace glstatewatch::cli {

// libdw sorts all of a unit's line sequences into one list. The linker leaves those of discarded functions
// near address 0, from where they reach over the code that it kept. So the sequences are read here.
class LineTable {
 public:
  struct Row {
    Dwarf_Addr address = 0;
    Dwarf_Word file = 1;  // An index for dwarf_filesrc.
    Dwarf_Word line = 1;
  };

  // Leaves out the sequences that begin below `first_code`.
  LineTable(Dwarf_Die& unit, Dwarf_Addr first_code);

  [[nodiscard]] std::optional<Row> find(Dwarf_Addr address) const;

 private:
  std::map<Dwarf_Addr, std::vector<Row>> sequences_by_end_;
};

}  // namespace glstatewatch::cli
