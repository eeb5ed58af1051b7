#include "findings/journal.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

#include "findings/report_path.hpp"
#include "platform/system.hpp"
#include "platform/undisturbed.hpp"
#include "report/limits.hpp"
#include "report/wording.hpp"
#include "support/log.hpp"
#include "support/options.hpp"

// A place for a debugger's breakpoint: `break glstatewatch_on_finding`.
extern "C" [[gnu::visibility("default"), gnu::noinline]] void glstatewatch_on_finding(const char* finding) {
  asm volatile("" : : "r"(finding) : "memory");
}

namespace glstatewatch {
namespace {

constinit std::atomic<Journal*> forked_journal = nullptr;

}  // namespace

Journal& journal() {
  static Journal& first = *new Journal;
  Journal* forked = forked_journal.load(std::memory_order_relaxed);
  return forked != nullptr ? *forked : first;
}

void start_new_journal() { forked_journal = new Journal; }

void Journal::add_context(report::ContextInfo context) {
  const std::scoped_lock lock(mutex);
  const Undisturbed undisturbed;
  if (!file_) {
    report_.processes.push_back({getpid(), {}, 0, false, false, {}});
    report_.selection = {options().libraries, options().functions, options().groups};
    report_.automatic = options().automatic;
    report_.processes.front().unfinished = has_regions;
    for (const std::string& complaint : options().complaints) log(Level::error, complaint);
    for (const std::string& sentence : report_.notes) log(Level::warning, report::printable(sentence));
    try {
      if (!options().suppressions.empty())
        suppressions_ = report::Suppressions::load(options().absolute(options().suppressions));
    } catch (const std::runtime_error& problem) {
      log(Level::error, report::printable(problem.what()));
    }
    if (options().prove) suppressions_.await_proofs();
    report_.processes.front().command = command_line();
    file_.emplace(choose_report_path(forked_journal != nullptr));
    for (FindingEntry& entry : findings_) suppressions_.apply(entry.finding);
    if (!options().automatic) tell_of_all();
  }
  auto& contexts = report_.processes.front().contexts;
  const auto same = [&](const report::ContextInfo& old) {
    return old.version == context.version && old.renderer == context.renderer;
  };
  if (std::ranges::any_of(contexts, same)) return;
  log(Level::debug, "new kind of context: " + report::printable(context.version + " on " + context.renderer));
  contexts.push_back(std::move(context));
  rewrite();
}

RegionCounter* Journal::add_region(const std::string& name) {
  const std::scoped_lock lock(mutex);
  if (regions_.size() == report::kMaxRegions && !regions_.contains(name)) return nullptr;
  auto& counters = regions_[name];
  if (counters.empty()) {
    region_order_.push_back(name);
    if (file_) log(Level::debug, "new region " + report::in_quotes(name));
  }
  RegionCounter& counter = region_counters_.emplace_back();
  counter.name = name;
  counters.push_back(&counter);
  changed_ = true;
  if (file_) report_.processes.front().unfinished = !finished_;
  if (!has_regions.exchange(true)) rewrite();
  return &counter;
}

void Journal::first_run_ended() {
  const std::scoped_lock lock(mutex);
  if (!std::exchange(any_run_ended_, true)) rewrite();
}

FindingCounter& Journal::add_finding(report::Finding finding, const Module* unless_engine, bool followed) {
  finding.id = id_of(finding);
  std::unique_lock lock(mutex);
  const std::string key = finding.id + (unless_engine != nullptr ? unless_engine->path : "");
  const bool is_new = !findings_by_id_.contains(key);
  if (is_new && findings_.size() == report::kMaxFindings) {
    lock.unlock();
    truncate(
        fmt::format("more than {} findings, which is the limit; later ones are lost", report::kMaxFindings));
    overflow_.used = true;
    return overflow_;
  }
  FindingEntry*& entry = findings_by_id_[key];
  if (is_new) {
    finding.count = 1;
    finding.live = followed;
    finding.first_frame = frames;
    entry = &findings_.emplace_back(FindingEntry{std::move(finding), {}, unless_engine});
    suppressions_.apply(entry->finding);
  }
  FindingCounter& counter = finding_counters_.emplace_back();
  counter.entry = entry;
  counter.used = entry->finding.used_by.has_value();
  entry->counters.push_back(&counter);
  if (is_new && unless_engine == nullptr) publish(*entry);
  return counter;
}

void Journal::tell_of(const report::Finding& finding) {
  if (!tells_ || finding.suppressed || withdrawn_.contains(finding.region)) return;
  const std::string line = report::one_line(finding);
  if (is_error(finding.kind) || options().fail_on == report::FailOn::warning) {
    log(Level::info, line);
    glstatewatch_on_finding(line.c_str());
  } else if (announced_warnings_.emplace(finding.region, finding.kind).second) {
    // Warnings come in dozens, and would drown the errors.
    log(Level::info, line + " (any more of this kind are in the report)");
  } else {
    log(Level::debug, line);
  }
}

void Journal::tell_of_all() {
  if (!file_ || std::exchange(tells_, true)) return;
  for (const FindingEntry& entry : findings_) {
    if (entry.unless_engine == nullptr && !entry.counters.empty()) tell_of(entry.finding);
  }
}

void Journal::start_telling() {
  const std::scoped_lock lock(mutex);
  const Undisturbed undisturbed;
  tell_of_all();
}

void Journal::set_parties(std::vector<report::Party> parties, std::set<std::string> withdrawn) {
  const std::scoped_lock lock(mutex);
  report_.parties = std::move(parties);
  changed_ = true;
  if (withdrawn == withdrawn_) return;
  withdrawn_ = std::move(withdrawn);
  rewrite();
}

void Journal::publish(FindingEntry& entry) {
  if (!file_ || finished_ || withdrawn_.contains(entry.finding.region)) return;
  const Undisturbed undisturbed;
  if (!file_->append(entry.finding)) {
    if (!write_failed_ || may_rewrite_now()) rewrite();
    if (write_failed_) file_->mark_truncated();
  }
  tell_of(entry.finding);
}

void Journal::add_blame(FindingCounter& counter, report::Call set_by) {
  const std::scoped_lock lock(mutex);
  if (counter.entry == nullptr || counter.entry->finding.set_by) return;
  report::Finding blamed = counter.entry->finding;
  blamed.set_by = std::move(set_by);
  blamed.id = id_of(blamed);
  suppressions_.apply(blamed);
  FindingEntry& unblamed = *counter.entry;
  FindingEntry*& entry = findings_by_id_[blamed.id];
  if (entry == nullptr) entry = &findings_.emplace_back(FindingEntry{std::move(blamed), {}, nullptr});
  std::erase(unblamed.counters, &counter);
  entry->counters.push_back(&counter);
  counter.entry = entry;
  changed_ = true;
}

void Journal::amend(FindingCounter& counter, const std::function<void(report::Finding&)>& change) {
  const std::scoped_lock lock(mutex);
  if (counter.entry == nullptr) return;
  report::Finding& finding = counter.entry->finding;
  const bool was_suppressed = finding.suppressed;
  change(finding);
  for (FindingCounter* each : counter.entry->counters) each->used = finding.used_by.has_value();
  suppressions_.apply(finding);
  if (was_suppressed && file_ && counter.entry->unless_engine == nullptr) tell_of(finding);
  changed_ = true;
  // The call that reads a leak may be the one that crashes.
  if (may_rewrite_now()) rewrite();
}

void Journal::add_use(FindingCounter& counter, report::Call used_by) {
  if (counter.used) return;
  amend(counter, [&](report::Finding& finding) {
    if (!finding.used_by) finding.used_by = std::move(used_by);
  });
}

void Journal::reveal_findings_about(const Module& engine) {
  const std::scoped_lock lock(mutex);
  for (FindingEntry& hidden : findings_) {
    if (hidden.unless_engine != &engine) continue;
    const auto [shown, is_new] = findings_by_id_.try_emplace(hidden.finding.id, &hidden);
    hidden.unless_engine = nullptr;
    if (is_new) {
      publish(hidden);
      continue;
    }
    for (FindingCounter* counter : std::exchange(hidden.counters, {})) {
      counter->entry = shown->second;
      shown->second->counters.push_back(counter);
    }
  }
}

CallerCounter& Journal::add_caller(const Module* module, const std::string& function) {
  const std::scoped_lock lock(mutex);
  CallerCounter& caller = callers_.emplace_back();
  caller.module = module;
  caller.function = function;
  return caller;
}

bool Journal::add_gap(const std::string& sentence) {
  constexpr std::size_t kMostGaps = 20;
  std::vector<std::string>& gaps = report_.gaps;
  if (gaps.size() == kMostGaps || std::ranges::count(gaps, sentence) != 0) return false;
  gaps.push_back(sentence);
  return true;
}

void Journal::gap(const std::string& sentence) {
  const std::scoped_lock lock(mutex);
  if (add_gap(sentence)) rewrite();
}

void Journal::add_note(const std::string& sentence) {
  constexpr std::size_t kMostNotes = 200;
  if (notes_.size() >= kMostNotes || !notes_.insert(sentence).second) return;
  report_.notes.push_back(sentence);
  changed_ = true;
  if (file_) log(Level::warning, report::printable(sentence));
}

void Journal::note(const std::string& sentence) {
  const std::scoped_lock lock(mutex);
  add_note(sentence);
}

void Journal::truncate(const std::string& reason) {
  const std::scoped_lock lock(mutex);
  const bool first = !std::exchange(report_.truncated, true);
  add_note(reason);
  if (first) rewrite();
}

bool Journal::refresh() {
  const std::scoped_lock lock(mutex);
  const bool stale = changed_ || signature() != written_signature_;
  if (stale && may_rewrite_now()) rewrite();
  return stale && file_ && !finished_;
}

bool Journal::finish(Ending ending, int status) {
  const std::scoped_lock lock(mutex);
  if (!file_ || finished_) return false;
  const std::string notice = file_->path().substr(0, file_->path().rfind('/') + 1) + report::kStopNotice;
  report::Process& process = report_.processes.front();
  process.complete = ending == Ending::exited;
  process.stopped = ending == Ending::stopped || access(notice.c_str(), F_OK) == 0;
  process.unfinished = false;
  report_.ending = report::Ending{process.stopped ? 0 : status & 0xFF, 0};
  for (const RegionCounter& region : region_counters_) {
    if (!process.stopped && region.begun.get() > region.closed.get())
      add_gap("a run of region " + report::in_quotes(region.name) +
              " was still open at the end, and was not judged");
  }
  tell_of_all();
  rewrite(false);
  finished_ = true;
  report::Report whole = to_report();
  if (write_failed_) whole.gaps.emplace_back("the report could not be written");
  for (const report::Finding& finding : whole.findings) {
    if (finding.kind == report::Kind::object_leak) tell_of(finding);  // Until now it could have levelled off.
  }
  for (const std::string& line : suppressions_.unused()) log(Level::info, line);
  for (const std::string& line : report::summary(whole, options().fail_on)) log(Level::info, line);
  if (!write_failed_) log(Level::info, "report: " + report::printable(file_->path()));
  const report::Verdict result = verdict(whole, options().fail_on);
  return result == report::Verdict::fail || (result == report::Verdict::none && !obstacles(whole).empty());
}

// Rewriting takes at most a tenth of the time, which keeps the total cost linear in the findings.
bool Journal::may_rewrite_now() const {
  constexpr std::size_t kFewEntries = 64;
  // A large report gets a tenth of the time for news, and a hundredth for counts alone.
  return findings_.size() + regions_.size() <= kFewEntries ||
         Clock::now() >= rewritten_at_ + ((changed_ ? 10 : 100) * rewriting_took_);
}

void Journal::rewrite(bool leave_room) {
  if (!file_ || finished_) return;
  const Undisturbed undisturbed;
  const Clock::time_point start = Clock::now();
  written_signature_ = signature();
  changed_ = false;
  const report::Report whole = to_report();
  std::error_code error = file_->rewrite(whole, leave_room);
  if (error && leave_room) error = file_->rewrite(whole, false);  // The disk may be nearly full.
  rewritten_at_ = start;
  rewriting_took_ = Clock::now() - start;
  const std::string lost = file_->path() + ".lost";
  if (error && !write_failed_) {
    log(Level::error, "cannot write the report " + report::printable(file_->path()) + ": " + error.message());
    // This needs neither space nor a descriptor, and tells `glstatewatch run` that the report falls short.
    mknod(lost.c_str(), S_IFREG | 0666, 0);
  }
  if (error && !leave_room) file_->mark_truncated();
  if (!error && write_failed_) unlink(lost.c_str());
  write_failed_ = static_cast<bool>(error);
}

}  // namespace glstatewatch
