// The names of GL's tokens.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace glstate::table {

// Small values and bits have a name only within a group. The rest are in group 0.
struct TokenName {
  std::uint16_t group;
  std::uint32_t value;
  std::uint32_t offset;
};

extern const std::span<const TokenName> kTokenNames;
extern const char* const kTokenStrings;

// Empty if there is none.
std::string_view find_token(std::uint32_t value, std::uint16_t group);

// The name, or else the number.
std::string token_name(std::uint32_t value, std::uint16_t group = 0);

std::string hexadecimal(std::uint64_t number);

}  // namespace glstate::table
