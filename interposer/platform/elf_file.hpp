// The functions in an ELF file, from .symtab and .dynsym, and its build id.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace glstatewatch {

struct FileFunctions {
  struct Entry {
    std::uint64_t start;
    std::uint64_t size;
    std::size_t name;  // An offset in `names`.
  };

  std::vector<Entry> entries;  // Sorted, with one for each address.
  std::string names;
};

// Empty if the file cannot be read, or is no longer the one with this build id.
FileFunctions functions_in(const std::string& path, const std::string& build_id);

// In hexadecimal; empty if the notes hold none.
std::string build_id_in(const char* notes, std::size_t size);

}  // namespace glstatewatch
