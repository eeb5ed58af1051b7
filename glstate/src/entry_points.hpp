// Which functions the library calls, and which versions and extensions give them.
#pragma once

#include <cstdint>

#include "table.hpp"

namespace glstate::table {

// A version or an extension.
struct Provider {
  std::uint16_t flag;  // An offset in Functions.
  std::uint16_t name;  // An extension's, without GL_. Empty for a version.
  std::uint8_t gl;     // The first version that has it, or can have it. 0 is none.
  std::uint8_t es;
};

inline constexpr std::uint8_t kInCompatibility = 1;
inline constexpr std::uint8_t kInCore = 2;
inline constexpr std::uint8_t kInEs = 4;

// One name under which one provider gives a function. Those of a function follow each other, best first.
struct EntryPoint {
  std::uint16_t member;  // An offset in Functions.
  std::uint16_t name;
  std::uint8_t provider;
  std::uint8_t needed;  // The profiles in which the provider is of no use without the function.
};

extern const View<const Provider> kProviders;
extern const View<const EntryPoint> kEntryPoints;
extern const char kEntryNames[];

}  // namespace glstate::table
