#include "analyses/leaks.hpp"

#include <algorithm>

#include "rows.hpp"

namespace glstatewatch {
namespace {

using report::Kind;

bool changed(TouchLog& log, const table::Row& row, table::Place place) {
  const Record* record = log.find(row.setting, place);
  return record != nullptr && record->read && !same(row, log.before(*record), log.latest(*record));
}

bool is_alias(TouchLog& log, const table::Row& row, table::Place place) {
  return std::ranges::any_of(row.folds_into.view(),
                             [&](std::size_t other) { return changed(log, table::kRows[other], place); });
}

bool is_illusion(TouchLog& log, const table::Row& row, const Mark& mark, const Word* before,
                 const Word* after) {
  // glGetIntegerv cannot return a mask's top bit, and no stencil buffer has one.
  const bool saved = mark.written && (mark.unsaved & bit_of(row)) == 0;
  if (row.default_bits != ~Word{0})
    return saved && before[row.offset] > INT32_MAX && after[row.offset] == INT32_MAX;
  if (!may_be_hidden(row, before, after)) return false;
  return !mark.written ||
         (after[row.offset] == 0 && changed(log, table::row_of(Id::draw_framebuffer_binding), {}));
}

void judge(Thread& thread, Run& run, const Record& record, const table::Row& row, std::size_t at,
           bool alike) {
  TouchLog& log = run.log;
  const Mark& mark = log.marks(record)[at];
  const Word* before = log.before(record) + (at * record.words);
  const Word* after = log.latest(record) + (at * record.words);
  if ((mark.excused & bit_of(row)) != 0 || is_alias(log, row, record.place) ||
      is_illusion(log, row, mark, before, after))
    return;
  Subject subject{row, record.place};
  subject.place.index = alike ? kEveryIndex : record.place.index + at;
  const CallRef& setter = mark.blamed || !run.isolated ? mark.blamed : mark.writer;
  const Module* unless_engine = record.whose.unless_engine;
  FindingKey key =
      subject.key(run.region, subject.in_object() ? Kind::object_state : Kind::state, setter.caller());
  key.unless_engine = unless_engine;
  key.after_is_default = is_initial(*run.home, subject, after);
  const bool restored = run.restores && thread.context == run.home && record.about().write != nullptr &&
                        unless_engine == nullptr;
  // A library that never rendered outside a region is most likely the SDK, and following its objects is
  // waste.
  const bool followed = !restored && (unless_engine == nullptr || unless_engine->rendered_before_regions);
  FindingCounter& counter = thread.ledger->count(
      key,
      [&](report::Finding& finding) {
        describe(finding, *run.home, run.ended_readable, subject, before, after);
        if (setter) finding.set_by = setter->describe();
        finding.restored = restored;
        if (record.whose.made_by_editor) finding.hint = kMadeByEditorHint;
      },
      followed);
  if (followed) announce(LeakLeft{thread, run, counter, subject, record.object, after});
}

}  // namespace

void Leaks::on(const RunEnded& event) {
  TouchLog& log = event.run.log;
  for (const Record& record : log.records()) {
    if (!record.read || record.gone) continue;
    for_each_change(record.about(), record.count, log.before(record), log.latest(record),
                    [&](const table::Row& row, std::size_t at, bool alike) {
                      judge(event.thread, event.run, record, row, at, alike);
                    });
  }
}

}  // namespace glstatewatch
