#include "report/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <string>
#include <unordered_map>
#include <utility>

#include "report/limits.hpp"

namespace glstatewatch::report {
namespace {

void add_count(std::uint64_t& total, std::uint64_t count) {
  total += std::min(count, std::numeric_limits<std::uint64_t>::max() - total);
}

std::string key_of(const Finding& finding) { return id_of(finding); }
std::string key_of(const Region& region) { return region.name; }
std::string key_of(const Caller& caller) { return caller.module; }
std::string key_of(const std::string& note) { return note; }

void absorb(Finding& first, Finding& repeat) {
  add_count(first.count, repeat.count);
  if (!first.used_by) first.used_by = std::move(repeat.used_by);
  if (first.hint.empty()) first.hint = std::move(repeat.hint);
  first.live = first.live || repeat.live;
  first.restored = first.restored && repeat.restored;
  first.suppressed = first.suppressed && repeat.suppressed;
}

void absorb(Region& first, const Region& repeat) {
  add_count(first.runs, repeat.runs);
  add_count(first.skipped, repeat.skipped);
}

void absorb(Caller& first, const Caller& repeat) {
  add_count(first.calls, repeat.calls);
  if (first.function.empty()) first.function = repeat.function;
}

void absorb(std::string& /*first*/, const std::string& /*repeat*/) {}

template <typename T>
std::vector<T> merged_list(std::vector<Report>& parts, std::vector<T> Report::* list) {
  std::vector<T> items;
  std::unordered_map<std::string, std::size_t> positions;
  for (Report& part : parts) {
    for (T& item : part.*list) {
      const auto [position, is_new] = positions.try_emplace(key_of(item), items.size());
      if (is_new) {
        items.push_back(std::move(item));
      } else {
        absorb(items[position->second], item);
      }
    }
  }
  return items;
}

template <typename T>
void cut_to_limit(Report& report, std::vector<T>& items, std::size_t limit, const char* what) {
  if (items.size() <= limit) return;
  report.truncated = true;
  report.notes.push_back(fmt::format("The reports hold {} {}; those past the limit of {} were dropped.",
                                     items.size(), what, limit));
  items.resize(limit);
}

}  // namespace

Report merge(std::vector<Report> parts) {
  Report report;
  for (Report& part : parts) {
    report.truncated = report.truncated || part.truncated;
    for (Process& process : part.processes) report.processes.push_back(std::move(process));
  }
  report.callers = merged_list(parts, &Report::callers);
  report.regions = merged_list(parts, &Report::regions);
  report.notes = merged_list(parts, &Report::notes);
  report.findings = merged_list(parts, &Report::findings);
  cut_to_limit(report, report.regions, kMaxRegions, "regions");
  cut_to_limit(report, report.findings, kMaxFindings, "findings");
  return report;
}

}  // namespace glstatewatch::report
