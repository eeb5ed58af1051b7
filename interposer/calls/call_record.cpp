#include "calls/call_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "token_names.hpp"

namespace glstatewatch {
namespace {

std::string bits_text(std::uint32_t bits, std::uint16_t group) {
  if (const std::string_view whole = table::find_token(bits, group); group != 0 && !whole.empty())
    return std::string(whole);
  std::string text;
  std::uint32_t unnamed = bits;
  for (std::uint32_t bit = 1; bit != 0 && group != 0; bit <<= 1U) {
    const std::string_view name = (bits & bit) != 0 ? table::find_token(bit, group) : "";
    if (name.empty()) continue;
    text.append(text.empty() ? "" : " | ").append(name);
    unnamed &= ~bit;
  }
  if (unnamed == 0) return text.empty() ? "0" : text;
  return text + (text.empty() ? "" : " | ") + fmt::format("{:#x}", unnamed);
}

// The row that a parameter name stands for, if its values are tokens, as in glTexParameteri.
const table::Row* row_of_tokens(std::uint32_t token) {
  const auto row = std::ranges::find_if(table::kRows, [&](const table::Row& each) {
    return each.token_value == token && each.type == glstate::Type::enumeration;
  });
  return row == table::kRows.end() ? nullptr : &*row;
}

std::string argument_text(const Parameter& parameter, std::uintptr_t word, const table::Row* takes_tokens) {
  const auto low = static_cast<std::uint32_t>(word);
  switch (parameter.form) {
    case Form::token:
      return table::token_name(low, parameter.token_group);
    case Form::bits:
      return bits_text(low, parameter.token_group);
    case Form::boolean:
      return static_cast<std::uint8_t>(word) != 0 ? "GL_TRUE" : "GL_FALSE";
    case Form::int8:
      return fmt::format("{}", static_cast<std::int8_t>(word));
    case Form::uint8:
      return fmt::format("{}", static_cast<std::uint8_t>(word));
    case Form::int16:
      return fmt::format("{}", static_cast<std::int16_t>(word));
    case Form::uint16:
      return fmt::format("{}", static_cast<std::uint16_t>(word));
    case Form::int32:
      return takes_tokens != nullptr ? table::token_name(low, takes_tokens->token_group)
                                     : fmt::format("{}", static_cast<std::int32_t>(word));
    case Form::uint32:
      return fmt::format("{}", low);
    case Form::int64:
      return fmt::format("{}", static_cast<std::int64_t>(word));
    case Form::float32:
      if (const auto value = std::bit_cast<float>(low);
          takes_tokens != nullptr && value >= 0 && value <= UINT16_MAX) {
        return table::token_name(static_cast<std::uint32_t>(value), takes_tokens->token_group);
      }
      return to_string(glstate::Value(std::bit_cast<float>(low)));
    case Form::float64:
      return to_string(glstate::Value(std::bit_cast<double>(word)));
    case Form::pointer:
      break;
  }
  return word == 0 ? "0" : fmt::format("{:#x}", word);
}

report::Frame describe_frame(const StackFrame& frame) {
  report::Frame described;
  described.offset = frame.offset;
  described.tail_call = frame.tail_call;
  if (frame.module == nullptr) return described;
  described.module = frame.module->name;
  described.path = frame.module->path;
  described.build_id = frame.module->build_id;
  if (auto symbol = frame.symbol(); symbol && symbol->covers) {
    described.symbol = std::move(symbol->name);
    described.symbol_offset = frame.offset - symbol->start;
  }
  return described;
}

}  // namespace

report::Call SavedCall::describe() const {
  constexpr std::size_t kMostFrames = 32;
  report::Call call{std::string(function->name()) + "(", {}};
  const std::span<const Parameter> parameters = function->parameters();
  FloatPositions floats = 0;
  std::uintptr_t previous = 0;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (at != 0) call.call += ", ";
    if (parameters[at].form == Form::float32 || parameters[at].form == Form::float64) floats |= 1U << at;
    const std::optional<std::uintptr_t> word = arguments.argument(at, floats);
    if (!word) {
      call.call += "...";
      break;
    }
    const bool is_value = at != 0 && at + 1 == parameters.size() && parameters[at - 1].form == Form::token;
    call.call += argument_text(parameters[at], *word,
                               is_value ? row_of_tokens(static_cast<std::uint32_t>(previous)) : nullptr);
    previous = *word;
  }
  call.call += ")";
  for (std::size_t i = 0; i < std::min(stack->frames.size(), kMostFrames); ++i)
    call.stack.push_back(describe_frame(stack->frames[i]));
  return call;
}

}  // namespace glstatewatch
