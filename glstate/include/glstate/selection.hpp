// Which state a guard, a capture or a reset covers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "glstate/ids.hpp"

namespace glstate {

namespace detail {
template <std::size_t... word>
constexpr bool overlap(const SettingBits& one, const SettingBits& other, std::index_sequence<word...>) {
  return ((one[word] & other[word]) | ...) != 0;
}

constexpr bool overlap(const SettingBits& one, const SettingBits& other) {
  return overlap(one, other, std::make_index_sequence<std::tuple_size_v<SettingBits>>());
}
}  // namespace detail

// Groups and ids, joined with `|`. An id brings along the ids that share its setter.
class Selection {
 public:
  struct Range {
    std::uint16_t first = 0;
    std::uint16_t end = UINT16_MAX;
  };

  constexpr Selection() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  constexpr Selection(Group group) : bits_(detail::kSettingsOfGroup[static_cast<std::size_t>(group)]) {}
  constexpr Selection(Id id) {
    const unsigned setting = detail::kSettingOfId[static_cast<std::size_t>(id)];
    bits_[setting / 64] = std::uint64_t{1} << (setting % 64);
  }
  // NOLINTEND(google-explicit-constructor)

  static constexpr Selection everything() {
    Selection all;
    for (const detail::SettingBits& group : detail::kSettingsOfGroup) {
      for (std::size_t i = 0; i < group.size(); ++i) all.bits_[i] |= group[i];
    }
    return all;
  }

  // Each of these narrows the whole selection. Joining covers the ranges of both sides, so narrow last.
  [[nodiscard]] constexpr Selection units(unsigned first, unsigned count) const {
    return with(0, first, count);
  }
  [[nodiscard]] constexpr Selection attributes(unsigned first, unsigned count) const {
    return with(1, first, count);
  }
  [[nodiscard]] constexpr Selection binding_points(unsigned first, unsigned count) const {
    return with(2, first, count);
  }

  // Saves draw buffer 0 and viewport 0 alone, and writes them back to all, as glBlendFunc and glScissor do.
  [[nodiscard]] constexpr Selection first_index_only() const {
    Selection copy = *this;
    copy.first_index_only_ = true;
    return copy;
  }

  [[nodiscard]] constexpr Selection without(const Selection& other) const {
    Selection copy = *this;
    for (std::size_t i = 0; i < bits_.size(); ++i) copy.bits_[i] &= ~other.bits_[i];
    return copy;
  }

  [[nodiscard]] constexpr bool contains(Id id) const {
    const unsigned setting = detail::kSettingOfId[static_cast<std::size_t>(id)];
    return ((bits_[setting / 64] >> (setting % 64)) & 1U) != 0;
  }

  constexpr Selection& operator|=(const Selection& other) {
    for (std::size_t i = 0; i < ranges_.size(); ++i) {
      Range& mine = ranges_[i];
      const Range& theirs = other.ranges_[i];
      if (!other.meets(detail::kSettingsOfRange[i])) continue;
      if (!meets(detail::kSettingsOfRange[i])) mine = theirs;
      mine = {mine.first < theirs.first ? mine.first : theirs.first,
              mine.end > theirs.end ? mine.end : theirs.end};
    }
    const detail::SettingBits& fan_out = detail::kSettingsOfRange.back();
    if (other.meets(fan_out))
      first_index_only_ = other.first_index_only_ && (first_index_only_ || !meets(fan_out));
    for (std::size_t i = 0; i < bits_.size(); ++i) bits_[i] |= other.bits_[i];
    return *this;
  }

  [[nodiscard]] constexpr const detail::SettingBits& settings() const { return bits_; }
  [[nodiscard]] constexpr const std::array<Range, 3>& ranges() const { return ranges_; }
  [[nodiscard]] constexpr bool is_first_index_only() const { return first_index_only_; }

 private:
  [[nodiscard]] constexpr bool meets(const detail::SettingBits& others) const {
    return detail::overlap(bits_, others);
  }

  [[nodiscard]] constexpr Selection with(std::size_t range, std::uint64_t first, std::uint64_t count) const {
    const auto clamp = [](std::uint64_t n) {
      return static_cast<std::uint16_t>(n < UINT16_MAX ? n : UINT16_MAX);
    };
    Selection copy = *this;
    copy.ranges_[range] = {clamp(first), clamp(first + count)};
    return copy;
  }

  detail::SettingBits bits_{};
  std::array<Range, 3> ranges_{};
  bool first_index_only_ = false;
};

constexpr Selection operator|(Selection one, const Selection& other) { return one |= other; }
constexpr Selection operator|(Group one, Group other) { return Selection(one) | Selection(other); }
constexpr Selection operator|(Group one, Id other) { return Selection(one) | Selection(other); }
constexpr Selection operator|(Id one, Group other) { return Selection(one) | Selection(other); }
constexpr Selection operator|(Id one, Id other) { return Selection(one) | Selection(other); }

}  // namespace glstate
