#include "glstate/value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <utility>

#include "table.hpp"
#include "token_names.hpp"

namespace glstate {
namespace {

using table::load;
using table::Word;

// The standard libraries of older compilers have no std::to_chars for fractions.
template <class Number>
std::string shortest(Number number) {
  std::array<char, 32> digits{};
#ifdef __cpp_lib_to_chars
  std::to_chars(digits.data(), digits.data() + digits.size(), number);
#else
  using Limits = std::numeric_limits<Number>;
  for (int precision = Limits::digits10; precision <= Limits::max_digits10; ++precision) {
    std::snprintf(digits.data(), digits.size(), "%.*g", precision, static_cast<double>(number));
    if (static_cast<Number>(std::strtod(digits.data(), nullptr)) == number) break;
  }
  std::replace(digits.begin(), digits.end(), ',', '.');
#endif
  return digits.data();
}

}  // namespace

Value Value::from_bytes(Type type, std::size_t count, const void* bytes, std::uint16_t token_group) {
  Value value;
  value.assign(type, count, bytes);
  value.token_group_ = token_group;
  return value;
}

Value::~Value() {
  if (on_heap()) delete[] storage_.heap;
}

void Value::assign(Type type, std::size_t count, const void* bytes) {
  type_ = type;
  count_ = static_cast<std::uint8_t>(count);
  if (on_heap()) storage_.heap = new Word[count_ * width()];
  std::memcpy(on_heap() ? storage_.heap : storage_.words.data(), bytes, count_ * width() * sizeof(Word));
}

void Value::swap(Value& other) noexcept {
  std::swap(storage_, other.storage_);
  std::swap(type_, other.type_);
  std::swap(count_, other.count_);
  std::swap(token_group_, other.token_group_);
}

std::int64_t Value::whole(std::size_t component) const {
  if (component >= count_) return 0;
  const Word* words = static_cast<const Word*>(data()) + (component * width());
  if (width() == 2) return load<std::int64_t>(words);
  return type_ == Type::integer ? std::int64_t{load<std::int32_t>(words)} : std::int64_t{*words};
}

double Value::number(std::size_t component) const {
  if (component >= count_) return 0;
  const Word* words = static_cast<const Word*>(data()) + (component * width());
  if (type_ == Type::real) return load<float>(words);
  return type_ == Type::precise ? load<double>(words) : static_cast<double>(whole(component));
}

bool operator==(const Value& one, const Value& other) {
  const bool single_precision = one.type_ == Type::real || other.type_ == Type::real;
  const bool whole = !single_precision && one.type_ != Type::precise && other.type_ != Type::precise;
  for (std::size_t i = 0; i < one.size(); ++i) {
    if (whole && one.whole(i) != other.whole(i)) return false;
    const double a = one.number(i);
    const double b = other.number(i);
    const bool equal = single_precision ? static_cast<float>(a) == static_cast<float>(b) : a == b;
    if (!equal && !(std::isnan(a) && std::isnan(b))) return false;
  }
  return one.size() == other.size();
}

std::string to_string(const Value& value) {
  std::string text;
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (i != 0) text += ", ";
    switch (value.type()) {
      case Type::boolean:
        text += value.as<bool>(i) ? "true" : "false";
        break;
      case Type::enumeration:
        text += table::token_name(value.as<Word>(i), value.token_group_);
        break;
      case Type::real:
        text += shortest(value.as<float>(i));
        break;
      case Type::precise:
        text += shortest(value.as<double>(i));
        break;
      case Type::pointer:
        text += table::hexadecimal(value.as<std::uint64_t>(i));
        break;
      default:
        text += table::decimal(value.as<std::int64_t>(i));
    }
  }
  return value.size() == 1 ? text : "[" + text + "]";
}

}  // namespace glstate
