#include "analyses/leaks.hpp"

#include <algorithm>

#include "analyses/harm/harm.hpp"
#include "dispatch/plan.hpp"
#include "findings/subject.hpp"
#include "report/text.hpp"
#include "rows.hpp"
#include "token_names.hpp"

namespace glstatewatch {
namespace {

using report::Kind;

constexpr std::string_view kSetUpHint =
    "the module that changed this object also created it, outside any region; if it is the SDK's own, mark "
    "the SDK's set-up as a region too";

class Judge {
 public:
  Judge(Thread& thread, Run& run)
      : ledger_(*thread.ledger),
        run_(run),
        log_(run.log),
        context_(*run.home),
        labelled_(thread.context == run.home && context_.readable()),
        owns_context_(thread.context == run.home) {}

  void judge_state() {
    const bool had_live_leaks = owns_context_ && !context_.live_leaks.empty();
    if (had_live_leaks && !run_.heals) drop_replaced_leaks(context_, run_);
    for (const Record& record : log_.records()) {
      if (!record.read || record.gone) continue;
      for_each_change(
          record.about(), record.count, log_.before(record), log_.latest(record),
          [&](const table::Row& row, std::size_t at, bool alike) { leak(record, row, at, alike); });
      if (record.unless_engine == nullptr) find_latent(record);
    }
    if (had_live_leaks || (owns_context_ && !context_.live_leaks.empty())) rearm(context_);
  }

  void judge_deletions() {
    std::vector<FindingKey> counted;
    for (const Deletion& deletion : run_.deletions) {
      const FindingKey key{run_.region,
                           deletion.call.caller(),
                           deletion.unless_engine,
                           Kind::object_deleted,
                           false,
                           static_cast<std::uint32_t>(deletion.type),
                           0};
      if (std::ranges::find(counted, key) != counted.end()) continue;
      counted.push_back(key);
      ledger_.count(key, [&](report::Finding& finding) {
        finding.object = {std::string(name_of(deletion.type)), deletion.name,
                          report::valid_utf8(deletion.label)};
        finding.set_by = deletion.call->describe();
        if (deletion.made_by_editor) finding.hint = kSetUpHint;
      });
    }
  }

  // Checking after each call is slow, so a region pays for it only until its error has a culprit.
  void judge_error() {
    RegionCounter& region = *run_.region;
    const bool was_unblamed = region.seeks_error_blame;
    if (region.error != nullptr && (was_unblamed || !run_.error_call)) {
      if (run_.error_call) journal().add_blame(*region.error, run_.error_call->describe());
      region.error->count.add();
    } else {
      region.error = &ledger_.count({&region, run_.error_call.caller(), nullptr, Kind::gl_error, false, 0, 0},
                                    [&](report::Finding& finding) {
                                      finding.state = "GL_ERROR";
                                      finding.before = {std::string("GL_NO_ERROR")};
                                      finding.after = {table::token_name(run_.error)};
                                      if (run_.error_call) finding.set_by = run_.error_call->describe();
                                    });
      region.seeks_error_blame = true;
    }
    if (run_.checks_each_call) region.seeks_error_blame = false;
  }

 private:
  [[nodiscard]] bool changed(const table::Row& row, table::Place place) const {
    const Record* record = log_.find(row.setting, place);
    return record != nullptr && record->read && !same(row, log_.before(*record), log_.latest(*record));
  }

  [[nodiscard]] bool is_alias(const table::Row& row, table::Place place) const {
    return std::ranges::any_of(row.folds_into.view(),
                               [&](std::size_t other) { return changed(table::kRows[other], place); });
  }

  [[nodiscard]] bool is_illusion(const table::Row& row, const Mark& mark, const Word* before,
                                 const Word* after) const {
    // glGetIntegerv cannot return a mask's top bit, and no stencil buffer has one.
    const bool saved = mark.written && (mark.unsaved & bit_of(row)) == 0;
    if (row.default_bits != ~Word{0})
      return saved && before[row.offset] > INT32_MAX && after[row.offset] == INT32_MAX;
    if (!may_be_hidden(row, before, after)) return false;
    return !mark.written ||
           (after[row.offset] == 0 && changed(table::row_of(Id::draw_framebuffer_binding), {}));
  }

  static unsigned bit_of(const table::Row& row) {
    return 1U << (number_of(row) - table::kSettings[row.setting].first_row);
  }

  void leak(const Record& record, const table::Row& row, std::size_t at, bool alike) {
    const Mark& mark = log_.marks(record)[at];
    const Word* before = log_.before(record) + (at * record.about().words);
    const Word* after = log_.latest(record) + (at * record.about().words);
    if ((mark.excused & bit_of(row)) != 0 || is_alias(row, record.place) ||
        is_illusion(row, mark, before, after))
      return;
    Subject subject{row, record.place};
    subject.place.index = alike ? kEveryIndex : record.place.index + at;
    const CallRef& setter = mark.blamed || run_.isolated_as == nullptr ? mark.blamed : mark.writer;
    FindingKey key =
        subject.key(run_, subject.in_object() ? Kind::object_state : Kind::state, setter.caller());
    key.unless_engine = record.unless_engine;
    key.after_is_default = is_initial(context_, subject, after);
    const bool restored =
        run_.heals && owns_context_ && record.about().write != nullptr && record.unless_engine == nullptr;
    // A library that never rendered outside a region is most likely the SDK, and following its objects is
    // waste.
    const bool followed =
        !restored && (record.unless_engine == nullptr || record.unless_engine->rendered_before_regions);
    FindingCounter& counter = ledger_.count(
        key,
        [&](report::Finding& finding) {
          describe(finding, context_, labelled_, subject, before, after);
          if (setter) finding.set_by = setter->describe();
          finding.restored = restored;
          if (record.made_by_editor) finding.hint = kSetUpHint;
        },
        followed);
    if (followed)
      (owns_context_ ? add_live_leak : hand_over_leak)(context_, counter, row, subject.place, after);
  }

  void find_latent(const Record& record) {
    const table::Setting& setting = record.about();
    const std::span<const Mark> marks = log_.marks(record);
    const auto unsaved = [](const Mark& mark) -> unsigned {
      return mark.written && mark.writer ? mark.unsaved : 0;
    };
    if (std::ranges::none_of(marks, unsaved)) return;
    // A binding that leaks has said all there is to say about its range and format.
    if (setting.holds_names && !table::same_words(log_.before(record), log_.latest(record), setting.words))
      return;
    for (const table::Row& row : setting.rows()) {
      if (row.folds_into.count != 0) continue;
      const auto is_latent = [&](std::size_t at) {
        const std::size_t offset = at * setting.words;
        return (unsaved(marks[at]) & bit_of(row)) != 0 &&
               same(row, log_.before(record) + offset, log_.latest(record) + offset);
      };
      std::size_t leading = 0;
      while (leading < marks.size() && is_latent(leading)) ++leading;
      const bool alike = leading == marks.size() && setting.spread == table::Spread::fan_out;
      for (std::size_t at = 0; at < (alike ? 1 : marks.size()); ++at) {
        if (is_latent(at)) latent(record, row, at, alike);
      }
    }
  }

  void latent(const Record& record, const table::Row& row, std::size_t at, bool alike) {
    const CallRef& writer = log_.marks(record)[at].writer;
    const Word* words = log_.before(record) + (at * record.about().words);
    Subject subject{row, record.place};
    subject.place.index = alike ? kEveryIndex : record.place.index + at;
    FindingKey key = subject.key(run_, Kind::latent, writer.caller());
    key.after_is_default = is_initial(context_, subject, words);
    ledger_.count(key, [&](report::Finding& finding) {
      describe(finding, context_, labelled_, subject, words, words);
      finding.set_by = writer->describe();
    });
  }

  Ledger& ledger_;
  Run& run_;
  TouchLog& log_;
  Context& context_;
  bool labelled_;
  bool owns_context_;  // Otherwise it may be current on another thread by now.
};

}  // namespace

void judge(Thread& thread, Run& run) {
  Judge judge(thread, run);
  judge.judge_state();
  if (!run.deletions.empty()) judge.judge_deletions();
  if (run.error != GL_NO_ERROR) judge.judge_error();
}

void judge_context(Thread& thread, const Run& run, const Current& left_on, bool restored) {
  struct Part {
    const char* hint;
    std::uintptr_t Current::* handle;
  };
  constexpr std::array<Part, 3> kParts = {
      {{"the handles are of contexts", &Current::context},
       {"the context is the same; the handles are of draw surfaces", &Current::draw},
       {"the context is the same; the handles are of read surfaces", &Current::read}}};
  const auto* part = std::ranges::find_if(
      kParts, [&](const Part& each) { return run.began_on.*each.handle != left_on.*each.handle; });
  if (part == kParts.end() || !run.last_switch) return;
  const FindingKey key{run.region, run.last_switch.caller(), nullptr, Kind::context, false, 0, 0};
  thread.ledger->count(key, [&](report::Finding& finding) {
    finding.hint = part->hint;
    finding.before = {table::hexadecimal(run.began_on.*part->handle)};
    finding.after = {table::hexadecimal(left_on.*part->handle)};
    finding.set_by = run.last_switch->describe();
    finding.restored = restored;
  });
}

}  // namespace glstatewatch
