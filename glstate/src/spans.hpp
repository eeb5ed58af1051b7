// A selection's values lie end to end, in the table's order. This walks them, reads them and writes them.
#pragma once

#include <bit>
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

// Returns the number of words in all spans.
template <class Visit>
std::size_t for_each_span(const Driver& driver, const Selection& selection, Visit visit) {
  std::uint32_t offset = 0;
  for (std::size_t word = 0; word < selection.settings().size(); ++word) {
    for (std::uint64_t bits = selection.settings()[word]; bits != 0; bits &= bits - 1) {
      const auto number = static_cast<SettingNumber>((word * 64) + std::countr_zero(bits));
      const Placement& placement = driver.placements[number];
      Span span{number, placement.first, placement.end, offset};
      if (placement.plain) {
        if (selection.is_first_index_only()) span.end = 1;
      } else if (const Range range = kSettings[number].range; range != Range::none) {
        const Selection::Range& wanted = selection.ranges()[static_cast<std::size_t>(range)];
        span.first = std::max(span.first, wanted.first);
        span.end = std::min(span.end, wanted.end);
      }
      if (span.first >= span.end) continue;
      visit(span, placement);
      offset += (span.end - span.first) * placement.words;
    }
  }
  return offset;
}

inline std::size_t count_words(const Driver& driver, const Selection& selection) {
  return for_each_span(driver, selection, [](const Span&, const Placement&) {});
}

// Stands in BoundObjects for an object whose contents were not read, or cannot be.
inline constexpr GLuint kNoObject = ~GLuint{0};

// Stops early and returns false if `words` is too small.
bool read_spans(const Driver& driver, const Selection& selection, std::span<Word> words,
                detail::BoundObjects& objects);

enum class Writing : std::uint8_t { what_differs, plain_state_unread };

void write_spans(const Driver& driver, const Selection& selection, const Word* words,
                 const detail::BoundObjects& objects, Writing writing, std::vector<Result>* failures);

// For the shim, whose drivers know more than a Context's.
Snapshot capture(std::shared_ptr<const Driver> driver, const Selection& selection);

// What reset_to_defaults writes.
Snapshot defaults(std::shared_ptr<const Driver> driver, const Selection& selection);
bool is_resettable(const Setting& setting);

}  // namespace glstate::table
