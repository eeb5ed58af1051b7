// Writes that follow one another with no read between. Only the last can have left the value, unless GL
// rejected it, so the driver is not asked in between and only the last few are kept.
#pragma once

#include <array>
#include <utility>

#include "calls/call_record.hpp"
#include "platform/stub_layout.h"

namespace glstatewatch {

// Where the arguments of a function lie that has at most kFewArguments.
struct alignas(8) Signature {
  using Places = std::array<std::uint8_t, kFewArguments>;

  // The two that suit nearly all functions, and that the stubs know.
  static constexpr Places kIntegers{0, 1, 2, 3, 4, 5};
  static constexpr Places kWithFloats{0,
                                      1,
                                      CallFrame::place_of(0, 0b1111),
                                      CallFrame::place_of(1, 0b1111),
                                      CallFrame::place_of(2, 0b1111),
                                      CallFrame::place_of(3, 0b1111)};

  static Signature of(const Function& function, std::uint16_t behaviour);

  Places places = kIntegers;  // Those that no argument has are harmless to read.
  std::uint16_t behaviour = 0;
};

class Repeats {
 public:
  struct Calls {
    CallRef change;  // The last that differed from the one before it.
    CallRef rival;   // That one, if there was any.
    CallRef last;    // Of those that write. A deletion only unbinds.
  };

  struct Source {
    const Function* function = nullptr;
    const Stack* stack = nullptr;
    Signature signature;
  };

  // A call, in as little as can be copied.
  struct Brief {
    [[nodiscard]] Role role() const { return kBehaviours[source.signature.behaviour].role; }
    [[nodiscard]] bool sets_the_same_as(const Brief& other) const;
    [[nodiscard]] CallRef in_full(CallPool& pool) const;

    Source source;
    std::array<std::uintptr_t, kFewArguments> words{};
  };

  // `accumulate` says that each changes the value anew, as a rotation does.
  void start(bool accumulate) {
    earlier_ += std::exchange(count_, 0);
    accumulate_ = accumulate;
    has_stand_in_ = false;
  }

  // For writes that will not be added. It is blamed in place of all.
  void let_stand_in(const Brief& call) {
    stand_in_ = call;
    has_stand_in_ = true;
  }

  [[gnu::always_inline]] void add(const CallFrame& frame, const Function& function,
                                  const Signature& signature, const Stack& stack) {
    static_assert(offsetof(Repeats, count_) == 0 && offsetof(Repeats, calls_) == GLSTATEWATCH_RING &&
                  sizeof(Brief) == 9 * sizeof(std::uintptr_t));
    Brief& brief = calls_[++count_ % kKept];
    brief.source = {&function, &stack, signature};
#pragma GCC unroll 6
    for (std::size_t at = 0; at < kFewArguments; ++at) brief.words[at] = frame.at(signature.places[at]);
  }

  void add(const Brief& brief) { calls_[++count_ % kKept] = brief; }

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t serial() const {
    return earlier_ + count_;
  }  // Of the last, among all ever added.
  [[nodiscard]] const Brief& last() const { return calls_[count_ % kKept]; }

  [[nodiscard]] bool each_replaces_the_last() const { return !accumulate_ && !has_stand_in_; }

  // Whether a call with that as its only argument, a name or a token, would set what the last has.
  [[nodiscard]] bool ends_with(const Function& function, std::uint32_t argument) const {
    if (last().source.function != &function || static_cast<std::uint32_t>(last().words[0]) != argument ||
        function.parameter_slice.count != 1 || !each_replaces_the_last())
      return false;
    const Form form = function.parameters()[0].form;
    return form == Form::token || form == Form::uint32;
  }

  [[nodiscard]] Calls calls(CallPool& pool) const;

 private:
  static constexpr std::size_t kKept = GLSTATEWATCH_RING_CALLS;

  std::size_t count_ = 0;  // Also the number of the last.
  bool accumulate_ = false;
  bool has_stand_in_ = false;
  std::array<Brief, kKept> calls_{};
  Brief stand_in_;
  std::size_t earlier_ = 0;
};

// After an error in the run: whether the value came from `rival`, since more of its arguments show in it.
bool explains_better(const SavedCall& rival, const SavedCall& last, std::span<const Word> value);

}  // namespace glstatewatch
