#include "process/symbols.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace glstatewatch {
namespace {

std::string demangled(const char* name) {
  std::string plain(name, std::strcspn(name, ".@"));
  if (!plain.starts_with("_Z")) return plain;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : plain;
}

}  // namespace

std::optional<Symbol> symbol_in(const FileFunctions& functions, std::uint64_t offset) {
  auto entry = std::ranges::upper_bound(functions.entries, offset, {}, &FileFunctions::Entry::start);
  if (entry == functions.entries.begin()) return std::nullopt;
  --entry;
  return Symbol{demangled(&functions.names[entry->name]), entry->start, offset < entry->start + entry->size};
}

}  // namespace glstatewatch
