// Where stubs.S leaves a call's arguments, in words: the integer registers, the vector registers, room for
// the result, the return address, and then those that were passed on the stack.
#pragma once

#include <cstddef>
#include <cstdint>

namespace glstatewatch::cpu {

inline constexpr std::size_t kIntegerRegisters = 6;
inline constexpr std::size_t kFloatRegisters = 8;
inline constexpr std::size_t kResultWord = 14;
inline constexpr std::size_t kReturnWord = 15;
inline constexpr std::size_t kFirstStackWord = 16;

// Where a frame's return address is, given the stack pointer at the call.
inline const std::uintptr_t* return_slot_below(std::uintptr_t stack_pointer) {
  return reinterpret_cast<const std::uintptr_t*>(stack_pointer) - 1;
}

}  // namespace glstatewatch::cpu
