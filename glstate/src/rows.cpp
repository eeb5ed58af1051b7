#include "rows.hpp"

#include <array>

namespace glstate::table {
namespace {

bool is_row(const Row& row, Id id) { return &row == &row_of(id); }

template <class Number>
bool same_numbers(const Word* one, const Word* other, std::size_t count) {
  constexpr std::size_t kWidth = sizeof(Number) / sizeof(Word);
  for (std::size_t at = 0; at < count * kWidth; at += kWidth) {
    if (!same_words(one + at, other + at, kWidth) && load<Number>(one + at) != load<Number>(other + at))
      return false;
  }
  return true;
}

bool accepts(const Row& row, const Value& value, std::size_t component) {
  const bool fractional = value.type() == Type::real || value.type() == Type::precise;
  if (row.type == Type::pointer || value.type() == Type::pointer) {
    return row.type == Type::pointer && !fractional && value.type() != Type::boolean;
  }
  if (value.type() == Type::boolean) return row.type == Type::boolean;
  if (row.type == Type::real || row.type == Type::precise) return value.type() != Type::enumeration;
  if (fractional) return false;
  const auto whole = value.as<std::int64_t>(component);
  if (row.type == Type::boolean) return whole == 0 || whole == 1;
  const bool may_be_negative = row.type == Type::integer || row.type == Type::mask;
  return row.type == Type::size || (whole <= UINT32_MAX && whole >= (may_be_negative ? INT32_MIN : 0));
}

template <class Number>
void store(Word* words, Number number) {
  std::memcpy(words, &number, sizeof number);
}

}  // namespace

bool same(const Row& row, const Word* one, const Word* other) {
  one += row.offset;
  other += row.offset;
  if (row.type != Type::real && row.words() == 1) return *one == *other;
  // A generic attribute may hold integers, which only their bits tell apart.
  if (row.type == Type::real && !is_row(row, Id::current_vertex_attrib)) {
    return same_numbers<float>(one, other, row.count);
  }
  return row.type == Type::precise ? same_numbers<double>(one, other, row.count)
                                   : same_words(one, other, row.words());
}

bool put_default(const Driver& driver, const Row& row, unsigned index, Word* words) {
  const std::uint16_t start = driver.es ? row.default_es : row.default_gl;
  if (start == kNoDefault) return false;
  if (start == kDefaultIsIndex) {
    words[row.offset] = index;
  } else {
    std::copy_n(&kDefaults[start], row.words(), words + row.offset);
  }
  return true;
}

bool is_default(const Driver& driver, const Row& row, unsigned index, const Word* words) {
  std::array<Word, kMostWords> initial;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  if (!put_default(driver, row, index, initial.data())) return false;
  if (row.low_byte_is_default) return ((words[row.offset] ^ initial[row.offset]) & 0xFFU) == 0;
  return same(row, words, initial.data());
}

Value decode(const Row& row, const Word* words) {
  words += row.offset;
  const bool faces_agree = is_row(row, Id::polygon_mode) && words[0] == words[1];
  return Value::from_bytes(row.type, faces_agree ? 1 : row.count, words, row.token_group);
}

bool encode(const Row& row, const Value& value, Word* words) {
  const bool both_faces = is_row(row, Id::polygon_mode) && value.size() == 1;
  if (value.size() != row.count && !both_faces) return false;
  words += row.offset;
  for (std::size_t i = 0; i < row.count; ++i) {
    const std::size_t component = both_faces ? 0 : i;
    if (!accepts(row, value, component)) return false;
    if (row.type == Type::real) {
      // Copied as bits where it can be, since an attribute's integers may look like signalling NaNs.
      if (value.type() == Type::real) {
        words[i] = static_cast<const Word*>(value.data())[i];
      } else {
        store(words + i, value.as<float>(component));
      }
    } else if (row.type == Type::precise) {
      store(words + (2 * i), value.as<double>(component));
    } else if (row.type > Type::precise) {
      store(words + (2 * i), value.as<std::int64_t>(component));
    } else {
      words[i] = value.as<Word>(component);
    }
  }
  return true;
}

bool only_maps_persistently(const Setting& setting, const Word* before, const Word* after) {
  return setting.owner == Owner::buffer && before[0] == 0 && after[setting.rows().back().offset] != 0;
}

bool may_be_hidden(const Row& row, const Word* one, const Word* other) {
  return (is_row(row, Id::stencil_ref) || is_row(row, Id::stencil_back_ref)) &&
         (one[row.offset] == 0 || other[row.offset] == 0);
}

}  // namespace glstate::table
