// Where stubs.S leaves a call's arguments, in words: the integer registers, the vector registers, room for
// the result, the return address, and then those that were passed on the stack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace glstatewatch::cpu {

inline constexpr std::size_t kIntegerRegisters = 6;
inline constexpr std::size_t kFloatRegisters = 8;
inline constexpr std::size_t kResultWord = 14;
inline constexpr std::size_t kReturnWord = 15;
inline constexpr std::size_t kFirstStackWord = 16;

// A call pushes its return address as it is.
using SlotDepth = std::integral_constant<std::ptrdiff_t, 0>;
inline std::uintptr_t address_in(std::uintptr_t word) { return word; }

}  // namespace glstatewatch::cpu
