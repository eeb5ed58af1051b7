// One row's words: comparing them, their default, and converting them to and from a Value.
#pragma once

#include <algorithm>

#include "driver.hpp"

namespace glstate::table {

// All pointers here are to the first word of the row's setting, not of the row.
bool same(const Row& row, const Word* one, const Word* other);

// False if the default depends on the context.
bool put_default(const Driver& driver, const Row& row, unsigned index, Word* words);
bool is_default(const Driver& driver, const Row& row, unsigned index, const Word* words);

Value decode(const Row& row, const Word* words);
bool encode(const Row& row, const Value& value, Word* words);

// With no stencil buffer a stencil reference reads as 0, so a change to or from 0 may be none.
bool may_be_hidden(const Row& row, const Word* one, const Word* other);

// Whether the change is only that a buffer is now mapped persistently. Draws may go on using such a buffer,
// so it is no leak; only another attempt to map it fails.
bool only_maps_persistently(const Setting& setting, const Word* before, const Word* after);

inline bool same_words(const Word* one, const Word* other, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    if (one[i] != other[i]) return false;
  }
  return true;
}

// Calls `changed(row, position, alike)` for each row that differs between two runs of `count` instances of a
// setting. Where a setting fans out and all instances changed alike, it is called once, for position 0.
template <class Changed>
void for_each_change(const Setting& setting, std::size_t count, const Word* before, const Word* after,
                     Changed changed) {
  const std::size_t words = setting.words;
  if (std::equal(before, before + (count * words), after) || only_maps_persistently(setting, before, after))
    return;
  for (const Row& row : setting.rows()) {
    bool alike = setting.spread == Spread::fan_out;
    for (std::size_t at = words; alike && at < count * words; at += words) {
      alike = same_words(before + row.offset, before + at + row.offset, row.words()) &&
              same_words(after + row.offset, after + at + row.offset, row.words());
    }
    for (std::size_t position = 0; position < (alike ? 1 : count); ++position) {
      if (!same(row, before + (position * words), after + (position * words))) changed(row, position, alike);
    }
  }
}

}  // namespace glstate::table
