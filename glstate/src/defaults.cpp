// GL's initial state, as a snapshot to restore.
#include "access.hpp"
#include "rows.hpp"
#include "spans.hpp"

namespace glstate {
namespace table {
namespace {

const Selection& never_reset() {
  static const Selection kLeft = [] {
    Selection left;
    for (const Setting& setting : kSettings.first(detail::kSettingCount)) {
      if (!is_resettable(setting)) left |= static_cast<Id>(setting.first_row);
    }
    return left;
  }();
  return kLeft;
}

// An object that is about to be unbound keeps its contents.
Selection left_behind(const Driver& driver, const Selection& selection) {
  Selection left;
  if (selection.contains(Id::vertex_array_binding) && bound_object(driver, Owner::vertex_array) != 0) {
    left |= Group::vertex_array_contents;
  }
  if (selection.contains(Id::transform_feedback_binding) &&
      bound_object(driver, Owner::transform_feedback) != 0) {
    left |= Id::transform_feedback_buffer_binding_indexed;
  }
  return left;
}

}  // namespace

bool is_resettable(const Setting& setting) {
  constexpr Selection kLeft = Group::framebuffer_contents | Group::debug;
  return setting.first_row < kIdCount && !setting.paired && setting.write != nullptr &&
         setting.rows().front().default_gl != kNoDefault &&
         !kLeft.contains(static_cast<Id>(setting.first_row));
}

Snapshot defaults(std::shared_ptr<const Driver> driver, const Selection& selection) {
  const Driver& context = *driver;
  Snapshot snapshot =
      capture(std::move(driver), selection.without(never_reset() | left_behind(context, selection)));
  if (!snapshot.valid()) return snapshot;
  for_each_span(context, snapshot.selection, [&](const Span& span, const Placement& placement) {
    Word* words = &snapshot.words[span.offset];
    for (unsigned index = span.first; index < span.end; ++index, words += placement.words) {
      for (const Row& row : kSettings[span.setting].rows()) {
        if (context.has_row(number_of(row)) && !is_default(context, row, index, words)) {
          put_default(context, row, index, words);
        }
      }
    }
  });
  return snapshot;
}

}  // namespace table

std::vector<Result> reset_to_defaults(const Context& gl, const Selection& selection) {
  return restore(gl, table::defaults(gl.driver(), selection));
}

}  // namespace glstate
