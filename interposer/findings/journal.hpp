// All that the process has found, and the report file that holds it.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "findings/counters.hpp"
#include "process/modules.hpp"
#include "report/model.hpp"
#include "report/report_file.hpp"
#include "report/suppressions.hpp"
#include "support/mutex.hpp"

namespace glstatewatch {

struct FindingEntry {
  report::Finding finding;
  std::vector<FindingCounter*> counters;
  const Module* unless_engine = nullptr;  // No finding, unless this library turns out to be an engine.
};

// A finding that later runs may withdraw, so it is asked for each time that the report is written.
class Provisional {
 public:
  virtual ~Provisional() = default;

  // Called under the journal's lock.
  [[nodiscard]] virtual std::optional<report::Finding> finding() const = 0;
};

// Methods take the lock, unless they say otherwise. Threads count in their own counters, which the journal
// sums.
class Journal {
 public:
  // Nothing is written or printed before the first context.
  void add_context(report::ContextInfo context);

  // Null past the limit.
  [[gnu::cold]] RegionCounter* add_region(const std::string& name);
  [[gnu::cold]] void first_run_ended();

  // `followed` says that its liveness will be tracked.
  FindingCounter& add_finding(report::Finding finding, const Module* unless_engine, bool followed);
  void add_blame(FindingCounter& counter, report::Call set_by);
  // Changes a finding that is already entered.
  [[gnu::cold]] void amend(FindingCounter& counter, const std::function<void(report::Finding&)>& change);
  [[gnu::cold]] void add_use(FindingCounter& counter, report::Call used_by);
  void reveal_findings_about(const Module& engine);

  CallerCounter& add_caller(const Module* module, const std::string& function);

  // The regions in `withdrawn` were taken for guests and are none. They and their findings are left out for
  // as long as that holds.
  [[gnu::cold]] void set_parties(std::vector<report::Party> parties, std::set<std::string> withdrawn);
  // Under --auto no finding is printed until this is called, since the first may yet be withdrawn.
  [[gnu::cold]] void start_telling();

  // The caller holds the lock.
  void add_provisional(const Provisional& source) { provisional_.push_back(&source); }
  [[nodiscard]] std::uint64_t runs_of(const std::string& region) const;

  // Said once.
  [[gnu::cold]] void note(const std::string& sentence);
  // For whatever the shim could not watch or judge. The report then cannot pass.
  [[gnu::cold]] void gap(const std::string& sentence);
  [[gnu::cold]] void truncate(const std::string& reason);

  // Rewrites the file if a count has changed, and returns whether one had.
  bool refresh();

  // `left` is an end without exit handlers.
  enum class Ending : std::uint8_t { exited, left, stopped };
  // Writes the file for the last time and prints the summary. Returns whether what was watched does not pass.
  bool finish(Ending ending, int status);

  Mutex mutex;
  std::atomic<std::uint64_t> frames = 0;
  std::atomic<bool> has_regions = false;
  Attachments<Journal, 4> attachments;  // Under the lock.

 private:
  using Clock = std::chrono::steady_clock;

  void tell_of(const report::Finding& finding);
  void tell_of_all();
  void publish(FindingEntry& entry);
  [[nodiscard]] bool may_rewrite_now() const;
  void rewrite(bool leave_room = true);
  bool add_gap(const std::string& sentence);
  void add_note(const std::string& sentence);
  [[nodiscard]] std::uint64_t signature() const;
  [[nodiscard]] report::Report to_report();

  report::Report report_;  // Without its regions, callers and findings.
  std::optional<report::ReportFile> file_;
  report::Suppressions suppressions_;
  bool tells_ = false;
  bool finished_ = false;
  bool any_run_ended_ = false;
  bool write_failed_ = false;
  bool changed_ = false;
  std::uint64_t written_signature_ = 0;
  Clock::time_point rewritten_at_;
  Clock::duration rewriting_took_{};

  std::vector<std::string> region_order_;
  std::unordered_map<std::string, std::vector<const RegionCounter*>> regions_;
  std::deque<RegionCounter> region_counters_;
  std::deque<FindingEntry> findings_;
  std::unordered_map<std::string, FindingEntry*> findings_by_id_;
  std::deque<FindingCounter> finding_counters_;
  FindingCounter overflow_;
  std::deque<CallerCounter> callers_;
  std::vector<const Provisional*> provisional_;
  std::set<std::string> notes_;
  std::set<std::string> withdrawn_;
  std::set<std::pair<std::string, report::Kind>> announced_warnings_;
};

Journal& journal();

void start_new_journal();

}  // namespace glstatewatch
