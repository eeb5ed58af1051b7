#include "process/symbols.hpp"

#include <algorithm>

#include "report/text.hpp"

namespace glstatewatch {

std::optional<Symbol> symbol_in(const FileFunctions& functions, std::uint64_t offset) {
  auto entry = std::ranges::upper_bound(functions.entries, offset, {}, &FileFunctions::Entry::start);
  if (entry == functions.entries.begin()) return std::nullopt;
  --entry;
  return Symbol{report::demangled(&functions.names[entry->name]), entry->start,
                offset < entry->start + entry->size};
}

}  // namespace glstatewatch
