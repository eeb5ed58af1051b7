// Functions and source lines of one executable or shared library.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <elfutils/libdwfl.h>

#include "cli/symbols/line_table.hpp"

namespace glstatewatch::cli {

struct SourcePlace {
  std::string function;
  std::string file;
  int line = 0;
};

class DebugInfo {
 public:
  // A file that is missing, or no ELF file, knows no place.
  DebugInfo(const std::string& path, std::filesystem::path source_root);

  [[nodiscard]] bool is_readable() const { return module_ != nullptr; }
  [[nodiscard]] const std::string& build_id() const { return build_id_; }

  // Why debug information that is there cannot be read, as a clause; else empty.
  [[nodiscard]] const std::string& problem() const { return problem_; }

  // Innermost first: all but the last were inlined. Empty when nothing is known.
  const std::vector<SourcePlace>& places_at(std::uint64_t address);

 private:
  // Debug entries by the address ranges of their code.
  class RangeIndex {
   public:
    void add(Dwarf_Die& entry, Dwarf_Addr first_code);
    Dwarf_Die* find(Dwarf_Addr address);

   private:
    struct Range {
      Dwarf_Addr begin;
      Dwarf_Die entry;
    };
    std::map<Dwarf_Addr, Range> by_end_;
  };

  void index_functions(Dwarf_Die& parent, RangeIndex& functions);
  [[nodiscard]] std::string find_problem(const std::string& path) const;
  [[nodiscard]] std::string file_of(Dwarf_Die& unit, Dwarf_Word index) const;
  [[nodiscard]] std::string symbol_at(std::uint64_t address) const;
  std::vector<SourcePlace> look_up(std::uint64_t address);

  std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_;
  Dwfl_Module* module_ = nullptr;
  std::filesystem::path source_root_;
  std::string build_id_;
  std::string problem_;
  Dwarf_Addr first_code_ = 0;
  Dwarf_Addr bias_ = 0;
  RangeIndex units_;
  std::map<Dwarf_Off, RangeIndex> functions_by_unit_;
  std::map<Dwarf_Off, LineTable> lines_by_unit_;
  std::map<std::uint64_t, std::vector<SourcePlace>> known_;
};

}  // namespace glstatewatch::cli
