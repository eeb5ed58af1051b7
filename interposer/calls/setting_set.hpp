// A set of settings that is quick to combine and to walk.
#pragma once

#include <array>
#include <bit>

#include "calls/catalog.hpp"

namespace glstatewatch {

class SettingSet {
 public:
  [[nodiscard]] bool has(SettingNumber setting) const {
    return (words_[setting / kBits] & bit(setting)) != 0;
  }
  void add(SettingNumber setting) { words_[setting / kBits] |= bit(setting); }
  void remove(SettingNumber setting) { words_[setting / kBits] &= ~bit(setting); }

  [[nodiscard]] bool meets(const SettingSet& other) const {
    std::uint64_t common = 0;
    for (std::size_t at = 0; at < words_.size(); ++at) common |= words_[at] & other.words_[at];
    return common != 0;
  }

  SettingSet operator&(SettingSet other) const {
    for (std::size_t at = 0; at < words_.size(); ++at) other.words_[at] &= words_[at];
    return other;
  }
  void add(const SettingSet& other) {
    for (std::size_t at = 0; at < words_.size(); ++at) words_[at] |= other.words_[at];
  }
  void remove(const SettingSet& other) {
    for (std::size_t at = 0; at < words_.size(); ++at) words_[at] &= ~other.words_[at];
  }

  // `visit` may remove the setting that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t at = 0; at < words_.size(); ++at) {
      for (std::uint64_t word = words_[at]; word != 0; word &= word - 1)
        visit(static_cast<SettingNumber>((at * kBits) + std::countr_zero(word)));
    }
  }

 private:
  static constexpr std::size_t kBits = 64;
  static constexpr std::uint64_t bit(SettingNumber setting) { return std::uint64_t{1} << (setting % kBits); }

  std::array<std::uint64_t, (table::kAllSettings + kBits - 1) / kBits> words_{};
};

}  // namespace glstatewatch
