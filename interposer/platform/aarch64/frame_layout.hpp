// Where stubs.S leaves a call's arguments, in words: the integer registers, the vector registers, room for
// the result, a copy of the return address, and then those that were passed on the stack.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glstatewatch::cpu {

inline constexpr std::size_t kIntegerRegisters = 8;
inline constexpr std::size_t kFloatRegisters = 8;
inline constexpr std::size_t kResultWord = 16;
inline constexpr std::size_t kReturnWord = 17;
inline constexpr std::size_t kFirstStackWord = 18;

// A call leaves its return address in a register, and the callee saves it anywhere in its frame.
using SlotDepth = std::ptrdiff_t;

// A saved return address may be signed in its upper bits.
inline std::uintptr_t address_in(std::uintptr_t word) {
  // The hint is xpaclri, which a CPU without pointer authentication passes over.
  __asm__("mov x30, %0\n\thint 7\n\tmov %0, x30" : "+r"(word) : : "x30");
  return word;
}

}  // namespace glstatewatch::cpu
