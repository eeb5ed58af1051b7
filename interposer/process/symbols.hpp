// Names the function at an offset in a file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "platform/elf_file.hpp"

namespace glstatewatch {

struct Symbol {
  std::string name;  // Demangled, without the compiler's suffix for clones such as ".cold".
  std::uint64_t start = 0;
  bool covers = false;  // Otherwise it is only the nearest before the offset.
};

std::optional<Symbol> symbol_in(const FileFunctions& functions, std::uint64_t offset);

}  // namespace glstatewatch
