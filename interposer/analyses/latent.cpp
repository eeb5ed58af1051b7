#include "analyses/latent.hpp"

#include <algorithm>

#include "rows.hpp"

namespace glstatewatch {
namespace {

void count(Thread& thread, Run& run, const Record& record, const table::Row& row, std::size_t at,
           bool alike) {
  const CallRef& writer = run.log.marks(record)[at].writer;
  const Word* words = run.log.before(record) + (at * record.words);
  Subject subject{row, record.place};
  subject.place.index = alike ? kEveryIndex : record.place.index + at;
  FindingKey key = subject.key(run.region, report::Kind::latent, writer.caller());
  key.after_is_default = is_initial(*run.home, subject, words);
  FindingCounter& counter = thread.ledger->count(key, [&](report::Finding& finding) {
    describe(finding, *run.home, run.ended_readable, subject, words, words);
    finding.set_by = writer->describe();
  });
  if (run.draft != nullptr) run.draft->note_finding(key, counter);
}

[[gnu::noinline]] void judge(Thread& thread, Run& run, const Record& record) {
  TouchLog& log = run.log;
  const table::Setting& setting = record.about();
  const std::span<const Mark> marks = log.marks(record);
  const auto unsaved = [](const Mark& mark) -> unsigned {
    return mark.written && mark.writer ? mark.unsaved : 0;
  };
  if (std::ranges::none_of(marks, unsaved)) return;
  // A binding that leaks has said all there is to say about its range and format.
  if (setting.holds_names && !table::same_words(log.before(record), log.latest(record), setting.words))
    return;
  for (const table::Row& row : setting.rows()) {
    if (row.folds_into.count != 0) continue;
    const auto is_latent = [&](std::size_t at) {
      const std::size_t offset = at * setting.words;
      return (unsaved(marks[at]) & bit_of(row)) != 0 &&
             same(row, log.before(record) + offset, log.latest(record) + offset);
    };
    std::size_t leading = 0;
    while (leading < marks.size() && is_latent(leading)) ++leading;
    const bool alike = leading == marks.size() && setting.spread == table::Spread::fan_out;
    for (std::size_t at = 0; at < (alike ? 1 : marks.size()); ++at) {
      if (is_latent(at)) count(thread, run, record, row, at, alike);
    }
  }
}

}  // namespace

void Latent::on(const RunEnded& event) {
  for (const Record& record : event.run.log.records()) {
    if (record.count == 1 && event.run.log.marks(record)[0].unsaved == 0) continue;
    if (record.read && !record.gone && record.whose.unless_engine == nullptr)
      judge(event.thread, event.run, record);
  }
}

}  // namespace glstatewatch
