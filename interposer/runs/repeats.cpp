#include "runs/repeats.hpp"

#include <algorithm>
#include <bit>

namespace glstatewatch {
namespace {

FloatPositions floats_of(const Function& function) {
  FloatPositions floats = 0;
  const std::span<const Parameter> parameters = function.parameters();
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (parameters[at].is_float()) floats |= 1U << at;
  }
  return floats;
}

// The narrow forms are those of colours and flags, which GL never rejects.
std::size_t arguments_missing_from(std::span<const Word> value, const SavedCall& call) {
  const std::span<const Parameter> parameters = call.function->parameters();
  std::size_t missing = 0;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const Form form = parameters[at].form;
    const bool is_number =
        form == Form::token || form == Form::int32 || form == Form::uint32 || form == Form::float32;
    if (!is_number || at == kBehaviours[call.behaviour].key_argument) continue;
    const auto word = static_cast<Word>(call.arguments.argument(at, floats_of(*call.function)).value_or(0));
    const double number =
        form == Form::float32 ? double{std::bit_cast<float>(word)} : static_cast<std::int32_t>(word);
    const auto is_it = [&](Word each) {
      return each == word || each == number || std::bit_cast<float>(each) == number;
    };
    if (std::ranges::none_of(value, is_it)) ++missing;
  }
  return missing;
}

}  // namespace

Signature Signature::of(const Function& function, std::uint16_t behaviour) {
  const FloatPositions floats = floats_of(function);
  if (floats == 0) return {kIntegers, behaviour};
  Places places{};
  for (std::size_t at = 0; at < std::min<std::size_t>(places.size(), function.parameter_slice.count); ++at)
    places[at] = CallFrame::place_of(at, floats);
  const auto is_usual = [](std::uint8_t place) { return std::ranges::count(kWithFloats, place) != 0; };
  return {std::ranges::all_of(places, is_usual) ? kWithFloats : places, behaviour};
}

// What a pointer leads to may have changed.
bool Repeats::Brief::sets_the_same_as(const Brief& other) const {
  const auto& [function, stack, signature] = source;
  // Binds that reach one binding may name it in different ways.
  const auto names_object = [](const Brief& call) {
    const std::span<const Parameter> parameters = call.source.function->parameters();
    return parameters.size() == 2 && parameters[1].form == Form::uint32;
  };
  if ((role() == Role::bind || other.role() == Role::bind) && names_object(*this) && names_object(other))
    return static_cast<std::uint32_t>(words[1] ^ other.words[1]) == 0;
  if (function != other.source.function) return false;
  const std::span<const Parameter> parameters = function->parameters();
  const FloatPositions floats = floats_of(*function);
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    const Form form = parameters[at].form;
    const std::size_t word =
        std::ranges::find(signature.places, CallFrame::place_of(at, floats)) - signature.places.begin();
    const std::uintptr_t difference = words[word] ^ other.words[word];
    if (form == Form::pointer ||
        (parameters[at].is_wide() ? difference : static_cast<std::uint32_t>(difference)) != 0)
      return false;
  }
  return true;
}

CallRef Repeats::Brief::in_full(CallPool& pool) const {
  return pool.make([this](SavedCall& call) {
    call.function = source.function;
    call.stack = source.stack;
    call.behaviour = source.signature.behaviour;
    for (std::size_t at = 0; at < words.size(); ++at)
      call.arguments.put(source.signature.places[at], words[at]);
  });
}

Repeats::Calls Repeats::calls(CallPool& pool) const {
  const auto brief = [&](std::size_t number) -> const Brief& { return calls_[number % kKept]; };
  if (has_stand_in_) return {stand_in_.in_full(pool), {}, last().in_full(pool)};
  const std::size_t oldest = count_ + 1 - std::min(count_, kKept);
  std::size_t change = count_;
  while (!accumulate_ && change != oldest && brief(change).sets_the_same_as(brief(change - 1))) --change;
  const std::size_t writer = last().role() == Role::delete_many ? count_ - 1 : count_;
  Calls calls;
  calls.change = brief(change).in_full(pool);
  calls.last = change == writer ? calls.change : brief(writer).in_full(pool);
  if (change != oldest) calls.rival = brief(change - 1).in_full(pool);
  return calls;
}

bool explains_better(const SavedCall& rival, const SavedCall& last, std::span<const Word> value) {
  return arguments_missing_from(value, rival) < arguments_missing_from(value, last);
}

}  // namespace glstatewatch
