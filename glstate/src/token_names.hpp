// The names of GL's tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "glstate/view.hpp"

namespace glstate::table {

// Compilers limit the length of a string, so the names lie on pages.
extern const char* const kTokenPages[];

// Small values and bits have a name only within a group. The rest are in group 0.
struct TokenName {
  std::uint32_t value;
  std::uint16_t offset;
  std::uint8_t page;
  std::uint8_t group;

  [[nodiscard]] const char* name() const { return kTokenPages[page] + offset; }
};

extern const detail::View<const TokenName> kTokenNames;

// Empty if there is none.
std::string_view find_token(std::uint32_t value, std::uint16_t group);

// The name, or else the number.
std::string token_name(std::uint32_t value, std::uint16_t group = 0);

// std::to_string would add a unique symbol, with which a shared library cannot be unloaded.
std::string decimal(std::int64_t number);
std::string hexadecimal(std::uint64_t number);

}  // namespace glstate::table
