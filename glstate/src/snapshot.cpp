#include "glstate/snapshot.hpp"

#include <algorithm>
#include <map>

#include "rows.hpp"
#include "spans.hpp"

namespace glstate {
namespace {

using table::Owner;
using table::Placement;
using table::Row;
using table::Setting;
using table::Span;
using table::Word;

std::vector<Span> spans_by_setting(const Snapshot& snapshot) {
  std::vector<Span> spans(detail::kSettingCount);
  if (!snapshot.valid()) return spans;
  for_each_span(*snapshot.driver, snapshot.selection,
                [&](const Span& span, const Placement&) { spans[span.setting] = span; });
  return spans;
}

const Word* words_at(const Snapshot& snapshot, const Span& span, unsigned index) {
  return &snapshot
              .words[span.offset + (std::size_t{index - span.first} * table::kSettings[span.setting].words)];
}

GLuint object_of(const Snapshot& snapshot, Owner owner) {
  return snapshot.objects[static_cast<std::size_t>(owner)];
}

// One fact can show under two tokens.
void fold_aliases(std::vector<Change>& changes) {
  std::map<std::pair<std::size_t, Index>, Change*> changed;
  for (Change& change : changes)
    changed.emplace(std::pair(static_cast<std::size_t>(change.id), change.index), &change);
  const auto fact_of = [&](const Change& change) -> Change* {
    for (const std::size_t row : table::row_of(change.id).folds_into.view()) {
      if (const auto fact = changed.find({row, change.index}); fact != changed.end()) return fact->second;
    }
    return nullptr;
  };
  for (const Change& change : changes) {
    if (Change* fact = fact_of(change)) fact->folded.push_back(change);
  }
  table::erase_where(changes, [&](const Change& change) { return fact_of(change) != nullptr; });
}

bool same_stencil_buffer(const Snapshot& one, const Snapshot& other) {
  constexpr Id kAttached = Id::framebuffer_attachment_object_name_stencil_attachment;
  return one.get(Id::draw_framebuffer_binding) == other.get(Id::draw_framebuffer_binding) &&
         one.get(kAttached) == other.get(kAttached);
}

bool have_same_state(const table::Driver& one, const table::Driver& other) {
  const auto same_end = [](const Placement& mine, const Placement& theirs) { return mine.end == theirs.end; };
  return &one == &other || (one.rows == other.rows && std::equal(one.placements.begin(), one.placements.end(),
                                                                 other.placements.begin(), same_end));
}

}  // namespace

std::optional<Value> Snapshot::get(Id id, unsigned index) const {
  std::optional<Value> value;
  if (!valid() || !driver->has(id)) return value;
  for_each_span(*driver, selection, [&](const Span& span, const Placement&) {
    if (span.setting != table::setting_of(id) || index < span.first || index >= span.end) return;
    if (object_of(*this, table::kSettings[span.setting].owner) == table::kNoObject) return;
    value = decode(table::row_of(id), words_at(*this, span, index));
  });
  return value;
}

Snapshot table::capture(std::shared_ptr<const Driver> driver, const Selection& selection) {
  if (driver->compiling_list()) return {};
  Snapshot snapshot{std::move(driver), selection, {}, {}};
  snapshot.words.resize(count_words(*snapshot.driver, selection));
  read_spans(*snapshot.driver, selection, snapshot.words, snapshot.objects);
  return snapshot;
}

Snapshot capture(const Context& gl, const Selection& selection) {
  return table::capture(gl.driver(), selection);
}

std::vector<Change> diff(const Snapshot& before, const Snapshot& after) {
  std::vector<Change> changes;
  const std::vector<Span> old_spans = spans_by_setting(before);
  const std::vector<Span> new_spans = spans_by_setting(after);
  for (std::size_t number = 0; number < old_spans.size(); ++number) {
    const Setting& setting = table::kSettings[number];
    const unsigned first = std::max(old_spans[number].first, new_spans[number].first);
    const unsigned end = std::min(old_spans[number].end, new_spans[number].end);
    if (first >= end || object_of(before, setting.owner) != object_of(after, setting.owner)) continue;
    const Word* old_words = words_at(before, old_spans[number], first);
    const Word* new_words = words_at(after, new_spans[number], first);
    for_each_change(setting, end - first, old_words, new_words,
                    [&](const Row& row, std::size_t position, bool alike) {
                      const auto id = static_cast<Id>(number_of(row));
                      if (!before.driver->has(id) || !after.driver->has(id)) return;
                      const Word* old_value = old_words + (position * setting.words);
                      const Word* new_value = new_words + (position * setting.words);
                      if (may_be_hidden(row, old_value, new_value) && !same_stencil_buffer(before, after))
                        return;
                      const bool indexed = setting.spread != table::Spread::none && !alike;
                      changes.push_back({id, indexed ? Index(first + position) : Index(),
                                         decode(row, old_value), decode(row, new_value)});
                    });
  }
  fold_aliases(changes);
  return changes;
}

std::vector<Result> restore(const Context& gl, const Snapshot& snapshot) {
  if (gl.driver()->lacks_core_function()) return {gl.status()};
  if (!snapshot.valid()) return {{Problem::list_open, Id::list_index, {}}};
  if (!have_same_state(*gl.driver(), *snapshot.driver)) return {{Problem::other_context, {}, {}}};
  std::vector<Result> failures;
  write_spans(*gl.driver(), snapshot.selection, snapshot.words.data(), snapshot.objects,
              table::Writing::what_differs, &failures);
  return failures;
}

}  // namespace glstate
