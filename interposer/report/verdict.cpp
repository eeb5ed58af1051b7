#include "report/verdict.hpp"

#include <fmt/core.h>

#include <csignal>
#include <utility>

#include "report/text.hpp"

namespace glstatewatch::report {
namespace {

constexpr std::pair<FailOn, std::string_view> kPolicies[]{{FailOn::error, "error"},
                                                          {FailOn::warning, "warning"},
                                                          {FailOn::used, "used"},
                                                          {FailOn::visible, "visible"}};

// strsignal would use the watched program's locale.
constexpr std::pair<int, std::string_view> kSignals[]{
    {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
    {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"},
    {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};

std::string failure_text(const Ending& ending) {
  if (ending.signal == 0) return fmt::format("the program exited with status {}", ending.status);
  std::string text = fmt::format("the program was ended by signal {}", ending.signal);
  for (const auto& [number, name] : kSignals) {
    if (number == ending.signal) text += fmt::format(" ({})", name);
  }
  return text;
}

std::string unfinished_text(const Process& process) {
  return fmt::format(
      "the report of process {}{} is unfinished: it crashed, was killed, called exec, or could no longer "
      "write",
      process.pid, process.command.empty() ? "" : " (" + printable(process.command.front()) + ')');
}

}  // namespace

std::optional<FailOn> fail_on_named(std::string_view name) {
  for (const auto& [policy, policy_name] : kPolicies) {
    if (policy_name == name) return policy;
  }
  return std::nullopt;
}

std::string_view name_of(FailOn fail_on) {
  for (const auto& [policy, name] : kPolicies) {
    if (policy == fail_on) return name;
  }
  return {};
}

bool fails(const Finding& finding, FailOn fail_on) {
  if (finding.suppressed) return false;
  const bool meant = finding.proof && finding.proof->meant;
  if (!is_error(finding.kind))
    return fail_on == FailOn::warning || (fail_on == FailOn::visible && is_visible(finding) && !meant);
  if (!is_state_leak(finding.kind) || fail_on == FailOn::error || fail_on == FailOn::warning) return true;
  if (fail_on == FailOn::visible && (is_harmless(finding) || meant)) return false;
  return finding.used_by || finding.live;
}

std::vector<std::string> obstacles(const Report& report) {
  std::vector<std::string> causes;
  if (report.ending && report.ending->failed()) causes.push_back(failure_text(*report.ending));
  if (report.truncated) causes.emplace_back("the report is truncated, so findings may be missing");
  for (const std::string& gap : report.gaps) causes.push_back(printable(gap));
  for (const Process& process : report.processes) {
    if (process.unfinished && !process.complete && !process.stopped)
      causes.push_back(unfinished_text(process));
  }
  return causes;
}

Verdict verdict(const Report& report, FailOn fail_on) {
  for (const Finding& finding : report.findings) {
    if (fails(finding, fail_on)) return Verdict::fail;
  }
  if (!obstacles(report).empty()) return Verdict::none;
  for (const Region& region : report.regions) {
    if (region.runs > 0) return Verdict::pass;
  }
  return Verdict::none;
}

}  // namespace glstatewatch::report
