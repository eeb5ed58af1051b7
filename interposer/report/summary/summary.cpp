// The closing lines of a report; declared in wording.hpp.
#include <fmt/core.h>

#include <algorithm>

#include "report/limits.hpp"
#include "report/parties/lines.hpp"
#include "report/summary/advice.hpp"
#include "report/wording.hpp"

namespace glstatewatch::report {
namespace {

std::string counts_line(const Report& report) {
  std::uint64_t errors = 0;
  std::uint64_t warnings = 0;
  std::uint64_t suppressed = 0;
  for (const Finding& finding : report.findings) {
    std::uint64_t& unsuppressed = is_error(finding.kind) ? errors : warnings;
    ++(finding.suppressed ? suppressed : unsuppressed);
  }
  Region total;
  for (const Region& region : report.regions) {
    total.runs += region.runs;
    total.skipped += region.skipped;
  }
  return fmt::format("{}, {}{} in {} of {}{}", counted(errors, "error"), counted(warnings, "warning"),
                     suppressed > 0 ? fmt::format(", {} suppressed", suppressed) : "",
                     counted(total.runs, "run"), counted(report.regions.size(), "region"),
                     total.skipped > 0 ? fmt::format(" ({} skipped)", counted(total.skipped, "run")) : "");
}

std::string why_nothing_was_watched(const Report& report) {
  if (!report.regions.empty()) return "no region was watched to its end, or GL state could not be read";
  if (report.processes.empty()) return "no region was watched, and no process made a GL context current";
  return report.automatic ? why_there_is_no_guest(report) : "no region was watched";
}

void add_lines(std::vector<std::string>& lines, const std::vector<std::string>& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

void add_causes(std::vector<std::string>& lines, std::string_view prefix, std::vector<std::string> causes) {
  if (const std::size_t all = causes.size(); all > kMaxPrintedObstacles) {
    causes.resize(kMaxPrintedObstacles);
    causes.push_back(fmt::format("{} more like these are in the report", all - kMaxPrintedObstacles));
  }
  for (const std::string& cause : causes) lines.push_back(fmt::format("{}: {}", prefix, cause));
}

}  // namespace

std::vector<std::string> summary(const Report& report, FailOn fail_on) {
  std::vector<std::string> lines;
  const Verdict result = verdict(report, fail_on);
  std::vector<std::string> causes = obstacles(report);
  if (result == Verdict::none) {
    if (!report.regions.empty() || !report.findings.empty()) lines.push_back(counts_line(report));
    const bool nothing_lost = !report.truncated && report.gaps.empty();
    const bool no_region = report.regions.empty() && nothing_lost;
    if (causes.empty() || no_region) causes.push_back(why_nothing_was_watched(report));
    add_causes(lines, "no verdict", std::move(causes));
    if (report.automatic) add_lines(lines, parties_watched(report, fail_on));
    if (no_region && !report.processes.empty()) {
      add_lines(lines, report.automatic ? advice_for_no_guest(report) : advice_for_no_region(report));
      if (!report.automatic) add_lines(lines, what_auto_would_watch(report));
    }
    return lines;
  }
  std::string line = (result == Verdict::pass ? "passed: " : "failed: ") + counts_line(report);
  if (fail_on == FailOn::used || fail_on == FailOn::visible) {
    const auto failing = std::count_if(report.findings.begin(), report.findings.end(),
                                       [&](const Finding& finding) { return fails(finding, fail_on); });
    line += fmt::format("; failing under --fail-on {}: {}", name_of(fail_on), failing);
  }
  lines.push_back(line);
  add_causes(lines, "also", std::move(causes));
  if (report.automatic) add_lines(lines, parties_watched(report, fail_on));
  return lines;
}

}  // namespace glstatewatch::report
