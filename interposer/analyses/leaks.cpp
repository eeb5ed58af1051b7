#include "analyses/leaks.hpp"

#include <algorithm>

#include "parties/handovers.hpp"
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

// Without one, a stencil reference reads as 0.
bool has_stencil_buffer(const table::Driver& driver) {
  const auto is_attached = [&](GLenum attachment) {
    GLint type = GL_NONE;
    driver.gl.GetFramebufferAttachmentParameteriv(driver.draw_target(), attachment,
                                                  GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
    return type != GL_NONE;
  };
  if (driver.angle || (bound_object(driver, Owner::framebuffer) != 0 && is_attached(GL_STENCIL_ATTACHMENT)))
    return true;
  const table::ObjectScope window(driver, Owner::framebuffer, 0);
  if (window.problem() != glstate::Problem::none) return false;
  return driver.es || driver.compatibility ? driver.integer(GL_STENCIL_BITS) != 0 : is_attached(GL_STENCIL);
}

bool is_illusion(Run& run, const table::Row& row, const Mark& mark, const Word* before, const Word* after) {
  // glGetIntegerv cannot return a mask's top bit, and no stencil buffer has one.
  const bool saved = mark.written && (mark.unsaved & bit_of(row)) == 0;
  if (row.low_byte_is_default)
    return saved && before[row.offset] > INT32_MAX && after[row.offset] == INT32_MAX;
  if (!may_be_hidden(row, before, after)) return false;
  return !mark.written ||
         (after[row.offset] == 0 && changed(run.log, table::row_of(Id::draw_framebuffer_binding), {}) &&
          !(run.ended_readable && has_stencil_buffer(run.home->gl())));
}

void judge(Thread& thread, Run& run, const Record& record, const table::Row& row, std::size_t at,
           bool alike) {
  TouchLog& log = run.log;
  const Mark& mark = log.marks(record)[at];
  const Word* before = log.before(record) + (at * record.words);
  const Word* after = log.latest(record) + (at * record.words);
  if ((mark.excused & bit_of(row)) != 0 || is_alias(log, row, record.place) ||
      is_illusion(run, row, mark, before, after))
    return;
  Subject subject{row, record.place};
  subject.place.index = alike ? kEveryIndex : record.place.index + at;
  if (run.terms.interleaves && is_no_leak_of_guest(run, subject, before, after)) return;
  const CallRef& setter = mark.blamed || !run.isolated ? mark.blamed : mark.writer;
  const Module* unless_engine = record.whose.unless_engine;
  FindingKey key =
      subject.key(run.region, subject.in_object() ? Kind::object_state : Kind::state, setter.caller());
  key.unless_engine = unless_engine;
  key.after_is_default = is_initial(*run.home, subject, after);
  const auto is_back = [&](const Mark& each) { return (each.restored & bit_of(row)) != 0; };
  const bool restored = alike ? std::ranges::all_of(log.marks(record), is_back) : is_back(mark);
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
  if (!restored && run.restores) counter.unrestored = true;
  if (!restored && !followed) counter.unfollowed.store(true, std::memory_order_relaxed);
  if (counter.author.sdk == nullptr) counter.author = {run.sdk, key.setter, run.opened_from};
  if (!followed) return Leaks::note_place(*run.home, counter);
  if (run.draft != nullptr) {
    run.draft->leaks.push_back({&row, subject.place.index, key.after_is_default, run.draft->counted.size()});
    run.draft->note_finding(key, counter);
  }
  announce(LeakLeft{thread, *run.home, *run.region, counter, subject, record.object, before, after});
}

}  // namespace

void Leaks::on(const RunEnded& event) {
  TouchLog& log = event.run.log;
  for (const Record& record : log.records()) {
    if (!record.read || record.gone || log.is_as_before(record)) continue;
    for_each_change(record.about(), record.count, log.before(record), log.latest(record),
                    [&](const table::Row& row, std::size_t at, bool alike) {
                      judge(event.thread, event.run, record, row, at, alike);
                    });
  }
}

}  // namespace glstatewatch
