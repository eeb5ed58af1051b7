// A hooked call's arguments by position, wherever the CPU passes them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <utility>

#include "platform/cpu.hpp"

namespace glstatewatch {

// A bit for each position whose argument is a float or a double. Later positions do not matter.
using FloatPositions = std::uint32_t;

// Every CPU passes this many integers in registers.
inline constexpr std::size_t kFewArguments = 6;
inline constexpr std::size_t kMostArguments = 24;

// Lies on the stack, where the stub made it.
class CallFrame {
 public:
  CallFrame() = delete;
  CallFrame(const CallFrame&) = delete;
  CallFrame& operator=(const CallFrame&) = delete;

  // A float is in the low half.
  [[nodiscard]] std::uintptr_t argument(std::size_t position, FloatPositions floats) const {
    return words_[word_of(position, floats)];
  }

  // For who reads the arguments of one function again and again.
  static constexpr std::uint8_t place_of(std::size_t position, FloatPositions floats) {
    return static_cast<std::uint8_t>(word_of(position, floats));
  }
  [[nodiscard]] std::uintptr_t at(std::uint8_t place) const { return words_[place]; }

  std::uintptr_t& result() { return words_[cpu::kResultWord]; }
  [[nodiscard]] const std::uintptr_t* return_slot() const { return &words_[cpu::kReturnWord]; }

  // Calls a function that has `count` parameters with these arguments.
  [[nodiscard]] std::uintptr_t pass_to(void* function, std::size_t count) const {
    constexpr std::size_t kSome = 10;
    if (count <= cpu::kIntegerRegisters) return pass<cpu::kIntegerRegisters>(function);
    return count <= kSome ? pass<kSome>(function) : pass<kMostArguments>(function);
  }

 private:
  friend class SavedArguments;

  static constexpr std::size_t word_of(std::size_t position, FloatPositions floats) {
    if (floats == 0) [[likely]] {
      return position < cpu::kIntegerRegisters ? position
                                               : cpu::kFirstStackWord + position - cpu::kIntegerRegisters;
    }
    std::size_t next_integer = 0;
    std::size_t next_float = cpu::kIntegerRegisters;
    std::size_t next_on_stack = cpu::kFirstStackWord;
    std::size_t word = 0;
    for (std::size_t at = 0; at <= position; ++at) {
      const bool is_float = ((floats >> at) & 1U) != 0;
      std::size_t& next = is_float ? next_float : next_integer;
      const std::size_t end = cpu::kIntegerRegisters + (is_float ? cpu::kFloatRegisters : 0);
      word = next < end ? next++ : next_on_stack++;
    }
    return word;
  }

  template <std::size_t count>
  std::uintptr_t pass(void* function) const {
    return pass(function, std::make_index_sequence<count>(),
                std::make_index_sequence<cpu::kFloatRegisters>());
  }

  // Past the arguments it copies some of the caller's own stack, which is harmless.
  template <std::size_t... integers, std::size_t... floats>
  [[gnu::no_sanitize_address]] std::uintptr_t pass(void* function,
                                                   std::index_sequence<integers...> /*unused*/,
                                                   std::index_sequence<floats...> /*unused*/) const {
    using Function = std::uintptr_t (*)(decltype(integers)..., decltype(floats + 0.0)...);
    return reinterpret_cast<Function>(function)(
        words_[word_of(integers, 0)]..., std::bit_cast<double>(words_[cpu::kIntegerRegisters + floats])...);
  }

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array's accessors would be checked by sanitizers.
  std::uintptr_t words_[cpu::kFirstStackWord + kMostArguments];
};

// A copy that outlives the call. It lacks the last arguments of the very longest calls.
class SavedArguments {
 public:
  // `few` says that there are at most kFewArguments, and no float among them.
  [[gnu::no_sanitize_address]] void copy(const CallFrame& frame, bool few) {
    if (few) {
      __builtin_memcpy(&words_, &frame.words_, kFewArguments * sizeof(std::uintptr_t));
    } else {
      __builtin_memcpy(&words_, &frame.words_, sizeof words_);
    }
  }

  [[nodiscard]] std::optional<std::uintptr_t> argument(std::size_t position, FloatPositions floats) const {
    const std::size_t word = CallFrame::word_of(position, floats);
    return word < words_.size() ? std::optional(words_[word]) : std::nullopt;
  }

  // For a call that has at most kFewArguments, and no float before this one.
  void replace(std::size_t position, std::uintptr_t word) { words_[CallFrame::word_of(position, 0)] = word; }

  // Of one of the first kFewArguments.
  void put(std::uint8_t place, std::uintptr_t word) { words_[place] = word; }

  // Makes a call again that has at most kFewArguments.
  void pass_to(void* function) const { pass(function, std::make_index_sequence<kFewArguments>()); }

 private:
  template <std::size_t... each>
  void pass(void* function, std::index_sequence<each...> /*unused*/) const {
    using Function = void (*)(decltype(each)..., decltype(each + 0.0)...);
    reinterpret_cast<Function>(function)(words_[each]...,
                                         std::bit_cast<double>(words_[cpu::kIntegerRegisters + each])...);
  }

  std::array<std::uintptr_t, cpu::kFirstStackWord + 6> words_{};
};

}  // namespace glstatewatch
