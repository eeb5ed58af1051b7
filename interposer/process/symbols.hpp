// The functions in an ELF file, from .symtab and .dynsym.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace glstatewatch {

struct Symbol {
  std::string name;  // Demangled, without the compiler's suffix for clones such as ".cold".
  std::uint64_t start = 0;
  bool covers = false;  // Otherwise it is only the nearest before the offset.
};

class SymbolTable {
 public:
  // Empty if the file cannot be read, or is no longer the one with this build id.
  static SymbolTable read(const std::string& path, const std::string& build_id);

  [[nodiscard]] std::optional<Symbol> at(std::uint64_t offset) const;

 private:
  struct Entry {
    std::uint64_t start;
    std::uint64_t size;
    std::size_t name;
  };

  std::vector<Entry> entries_;
  std::string names_;
};

// In hexadecimal; empty if the notes hold none.
std::string build_id_in(const char* notes, std::size_t size);

}  // namespace glstatewatch
