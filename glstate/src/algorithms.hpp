// The few algorithms of C++20 that the library uses, for C++17.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace glstate::table {

template <class Range, class Test>
bool holds_for_any(const Range& range, Test test) {
  for (const auto& each : range) {
    if (test(each)) return true;
  }
  return false;
}

template <class Range, class Test>
bool holds_for_all(const Range& range, Test test) {
  return !holds_for_any(range, [&](const auto& each) { return !test(each); });
}

template <class Element, class Test>
void erase_where(std::vector<Element>& elements, Test test) {
  elements.erase(std::remove_if(elements.begin(), elements.end(), test), elements.end());
}

inline bool has_prefix(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

// The bits must not be 0.
inline unsigned lowest_bit(std::uint64_t bits) {
#ifdef __GNUC__
  return static_cast<unsigned>(__builtin_ctzll(bits));
#else
  unsigned bit = 0;
  while (((bits >> bit) & 1U) == 0) ++bit;
  return bit;
#endif
}

}  // namespace glstate::table
