// A selection's values lie end to end, in the table's order. This walks them, reads them and writes them.
#pragma once

#include <algorithm>
#include <vector>

#include "driver.hpp"
#include "glstate/snapshot.hpp"

namespace glstate::table {

// The selected instances of one setting.
struct Span {
  SettingNumber setting;
  std::uint16_t first;
  std::uint16_t end;
  std::uint32_t offset;
};

// Empty where the selection's range and the context's indices do not meet.
inline Span span_of(const Driver& driver, const Selection& selection, SettingNumber number,
                    std::size_t offset) {
  const Placement& placement = driver.placements[number];
  Span span{number, placement.first, placement.end, static_cast<std::uint32_t>(offset)};
  if (placement.plain) {
    if (selection.is_first_index_only()) span.end = 1;
  } else if (const Range range = kSettings[number].range; range != Range::none) {
    const Selection::Range& wanted = selection.ranges()[static_cast<std::size_t>(range)];
    span.first = std::max(span.first, wanted.first);
    span.end = std::max(span.first, std::min(span.end, wanted.end));
  }
  return span;
}

// Calls `visit(number, single)` for each selected setting that the context has, until it returns false.
// A single one is plain and has one selected index.
template <class Visit>
bool for_each_setting(const Driver& driver, const Selection& selection, Visit visit) {
  const detail::SettingBits& singles =
      selection.is_first_index_only() ? driver.plain : driver.plain_and_single;
#if defined(__GNUC__) && !defined(__OPTIMIZE_SIZE__)
#pragma GCC unroll 8
#endif
  for (std::size_t word = 0; word < singles.size(); ++word) {
    for (std::uint64_t bits = selection.settings()[word] & driver.present[word]; bits != 0;
         bits &= bits - 1) {
      const unsigned bit = lowest_bit(bits);
      if (!visit((word * 64) + bit, ((singles[word] >> bit) & 1U) != 0)) return false;
    }
  }
  return true;
}

// Returns the number of words in all spans.
template <class Visit>
std::size_t for_each_span(const Driver& driver, const Selection& selection, Visit visit) {
  std::size_t offset = 0;
  for_each_setting(driver, selection, [&](std::size_t number, bool) {
    const Span span = span_of(driver, selection, static_cast<SettingNumber>(number), offset);
    if (span.first < span.end) visit(span, driver.placements[number]);
    offset += static_cast<std::size_t>(span.end - span.first) * driver.placements[number].words;
    return true;
  });
  return offset;
}

inline std::size_t count_words(const Driver& driver, const Selection& selection) {
  return for_each_span(driver, selection, [](const Span&, const Placement&) {});
}

// Stands in BoundObjects for an object whose contents were not read, or cannot be.
inline constexpr GLuint kNoObject = ~GLuint{0};

// Stops early and returns false if `words` is too small.
bool read_spans(const Driver& driver, const Selection& selection, View<Word> words,
                detail::BoundObjects& objects);

Result failure_of(Problem problem, SettingNumber number, GLuint index);

inline void note(std::vector<Result>* failures, Problem problem, SettingNumber number, GLuint index = 0) {
  if (problem != Problem::none && failures != nullptr)
    failures->push_back(failure_of(problem, number, index));
}

enum class Writing : std::uint8_t { what_differs, plain_state_unread };

void write_spans(const Driver& driver, const Selection& selection, const Word* words,
                 const detail::BoundObjects& objects, Writing writing, std::vector<Result>* failures);

// For the shim, whose drivers know more than a Context's.
Snapshot capture(std::shared_ptr<const Driver> driver, const Selection& selection);

// What reset_to_defaults writes.
Snapshot defaults(std::shared_ptr<const Driver> driver, const Selection& selection);
bool is_resettable(const Setting& setting);

}  // namespace glstate::table
