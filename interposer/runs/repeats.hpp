// Writes that follow one another with no read between. Only the last can have left the value, unless GL
// rejected it, so the driver is not asked in between and only the last few are kept.
#pragma once

#include <array>

#include "calls/call_record.hpp"

namespace glstatewatch {

// Where the arguments of a function lie that has at most kFewArguments.
struct alignas(8) Signature {
  Signature(const Function& function, std::uint16_t its_behaviour);
  Signature() = default;

  std::array<std::uint8_t, kFewArguments> places{};  // Those past the last are harmless to read.
  std::uint16_t behaviour = 0;
};

class Repeats {
 public:
  struct Calls {
    CallRef change;  // The last that differed from the one before it.
    CallRef rival;   // That one, if there was any.
    CallRef last;
  };

  // `accumulate` says that each changes the value anew, as a rotation does.
  void start(bool accumulate) {
    count_ = 0;
    accumulate_ = accumulate;
  }

  [[gnu::always_inline]] void add(const CallFrame& frame, const Function& function,
                                  const Signature& signature, const Stack& stack) {
    constexpr std::size_t kUsual = 4;
    Brief& brief = calls_[count_++ % kKept];
    brief.function = &function;
    brief.stack = &stack;
    brief.signature = signature;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kUsual; ++at) brief.words[at] = frame.at(signature.places[at]);
    if (function.parameter_slice.count <= kUsual) [[likely]] {
      return;
    }
    for (std::size_t at = kUsual; at < kFewArguments; ++at) brief.words[at] = frame.at(signature.places[at]);
  }

  [[nodiscard]] Calls calls(CallPool& pool) const;

 private:
  static constexpr std::size_t kKept = 8;

  // A call, in as little as can be copied.
  struct Brief {
    const Function* function;
    const Stack* stack;
    Signature signature;
    std::array<std::uintptr_t, kFewArguments> words;

    [[nodiscard]] bool sets_the_same_as(const Brief& other) const;
    [[nodiscard]] CallRef in_full(CallPool& pool) const;
  };

  std::size_t count_ = 0;
  bool accumulate_ = false;
  std::array<Brief, kKept> calls_{};
};

// After an error in the run: whether the value came from `rival`, since more of its arguments show in it.
bool explains_better(const SavedCall& rival, const SavedCall& last, std::span<const Word> value);

}  // namespace glstatewatch
