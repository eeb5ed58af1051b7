#include "recording/audit.hpp"

#include <bit>
#include <chrono>
#include <ctime>

#include "recording/changes/unrecorded_changes.hpp"
#include "recording/errors.hpp"
#include "rows.hpp"
#include "spans.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

// Whether the region has changed state by calls that no hook saw.
struct Bypassing {
  bool seen = false;
  bool expected = false;
};

// An audit costs as much as a thousand small runs, so a thread earns ten a second, and may save some up.
template <int saved_up>
class Allowance {
 public:
  bool can_spend() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    const std::chrono::nanoseconds now =
        std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
    spent_until_ = std::max(spent_until_, now - (saved_up * kEarnedIn));
    return spent_until_ + kEarnedIn <= now;
  }

  bool spend() {
    if (!can_spend()) return false;
    spent_until_ += kEarnedIn;
    return true;
  }

 private:
  static constexpr std::chrono::milliseconds kEarnedIn{100};

  std::chrono::nanoseconds spent_until_ = std::chrono::nanoseconds::min();
};

struct Allowances {
  Allowance<1024> early;
  Allowance<16> periodic;
};

constexpr std::uint64_t kFirstAudits = 8;

bool is_audited(Thread& thread, const RegionCounter& region) {
  const std::uint64_t runs = region.runs.get();
  if (runs < kFirstAudits) return runs == 0 || data_of<Allowances>(thread).early.spend();
  return next_audit(runs) == runs && data_of<Allowances>(thread).periodic.spend();
}

// Empty if it may be the SDK's. With no hook there is no editor, so that goes for all that a library made.
std::optional<ObjectKey> hosts_object(const Run& run, Owner owner, GLuint name) {
  if (owner == Owner::context || name == 0) return ObjectKey{};
  const ObjectType type = type_of(owner);
  const ObjectFacts object = run.home->objects(type).find(type, name);
  const Ownership whose = ownership_of(object.origin, nullptr, run.opened_from);
  return whose.sdks_own || whose.unless_engine != nullptr ? std::nullopt : std::optional(object.key);
}

bool truly_differs(const table::Setting& setting, const Word* one, const Word* other) {
  return std::ranges::any_of(setting.rows(), [&](const table::Row& row) {
    return !same(row, one, other) && !may_be_hidden(row, one, other);
  });
}

// Returns whether the driver's value is news to the log.
bool enter(Run& run, SettingNumber number, table::Place place, const Word* before, const Word* now) {
  const table::Setting& setting = table::kSettings[number];
  Record* record = run.log.find(number, place);
  if (record != nullptr && record->gone) return false;
  if (record == nullptr || !record->read) {
    if (!truly_differs(setting, before, now)) return false;
    const std::optional<ObjectKey> object = hosts_object(run, setting.owner, place.object);
    if (!object) return false;
    untouched_defaults(*run.home).remove(number);
    record = &run.log.record(run.home->gl(), number, place);
    run.log.identify(*record, *object);
    const Word* all_before = before - ((place.index - record->place.index) * setting.words);
    std::copy_n(all_before, record->count * setting.words, run.log.before(*record));
    std::copy_n(all_before, record->count * setting.words, run.log.latest(*record));
    record->read = true;
  }
  const std::size_t at = place.index - record->place.index;
  Word* first_known = run.log.before(*record) + (at * setting.words);
  Word* last_known = run.log.latest(*record) + (at * setting.words);
  const bool earlier = truly_differs(setting, before, first_known);
  const bool later = truly_differs(setting, last_known, now);
  if (earlier) std::copy_n(before, setting.words, first_known);
  if (later) {
    std::copy_n(now, setting.words, last_known);
    run.log.marks(*record)[at].blamed = {};
    run.log.marks(*record)[at].excused = 0;
  }
  return earlier || later;
}

}  // namespace

std::uint64_t next_audit(std::uint64_t runs) {
  // Prime, so that it falls in step with no pattern of the program's.
  constexpr std::uint64_t kInterval = 4093;
  if (runs < kFirstAudits) return runs;
  return std::bit_ceil(runs) < kInterval ? std::bit_ceil(runs)
                                         : (runs + kInterval - 1) / kInterval * kInterval;
}

bool can_afford_periodic_audit(Thread& thread) { return data_of<Allowances>(thread).periodic.can_spend(); }

void Audits::on(const RunBegan& event) {
  Run& run = event.run;
  if (run.opener == Opener::loan) return;
  const Capture capture = options().capture;
  const bool audited = capture == Capture::full || is_audited(event.thread, *run.region);
  // Set-up is where errors happen only once.
  if (capture == Capture::full || run.region->runs.get() < kFirstAudits) run.checks_each_call = true;
  const auto* bypassing = run.region->attachments.find<Bypassing>();
  const bool is_bypassed = bypassing != nullptr && (bypassing->seen || bypassing->expected);
  if (capture == Capture::touched || !(audited || is_bypassed)) return;
  run.baseline = table::capture(run.home->driver, glstate::Selection::everything());
  discard_own_errors(*run.home);
  if (run.baseline.valid()) run.log.keep_each_index(run.home->gl());
}

void expect_bypassing(RegionCounter& region, bool expected) {
  data_of<Bypassing>(region).expected = expected;
}

void audit(Run& run) {
  const glstate::Snapshot& baseline = run.baseline;
  const glstate::Snapshot now = table::capture(run.home->driver, baseline.selection);
  if (!now.valid()) return;
  SettingSet logged;
  for (const Record& record : run.log.records()) logged.add(record.setting);
  bool bypassed = false;
  for_each_span(
      run.home->gl(), baseline.selection, [&](const table::Span& span, const table::Placement& placement) {
        const auto owner = static_cast<std::size_t>(table::kSettings[span.setting].owner);
        if (baseline.objects[owner] != now.objects[owner] || now.objects[owner] == table::kNoObject) return;
        const Word* first = &now.words[span.offset];
        if (table::kSettings[span.setting].spread == table::Spread::fan_out &&
            !table::same_words(first, first + placement.words, (span.end - 1U) * placement.words)) {
          run.home->share->indices_may_differ = true;
        }
        const auto words = static_cast<std::size_t>(span.end - span.first) * placement.words;
        if (!logged.has(span.setting) && table::same_words(&baseline.words[span.offset], first, words))
          return;
        for (std::uint32_t index = span.first; index < span.end; ++index) {
          const std::size_t offset = span.offset + (std::size_t{index - span.first} * placement.words);
          bypassed |= enter(run, span.setting, {index, now.objects[owner], 0}, &baseline.words[offset],
                            &now.words[offset]);
        }
      });
  if (!bypassed || std::exchange(data_of<Bypassing>(*run.region).seen, true)) return;
  journal().note(
      "region \"" + run.region->name +
      "\" changes state by calls that bypass the shim, as an overlay's or an RTLD_DEEPBIND plugin's may; "
      "such changes have no set_by, and only a full capture finds them");
}

}  // namespace glstatewatch
