#include "report/verdict.hpp"

namespace glstatewatch::report {

std::optional<FailOn> fail_on_named(std::string_view name) {
  if (name == "error") return FailOn::error;
  if (name == "warning") return FailOn::warning;
  if (name == "used") return FailOn::used;
  return std::nullopt;
}

bool fails(const Finding& finding, FailOn fail_on) {
  if (finding.suppressed) return false;
  if (!is_error(finding.kind)) return fail_on == FailOn::warning;
  if (fail_on == FailOn::used && is_state_leak(finding.kind)) return finding.used_by || finding.live;
  return true;
}

Verdict verdict(const Report& report, FailOn fail_on) {
  for (const Finding& finding : report.findings) {
    if (fails(finding, fail_on)) return Verdict::fail;
  }
  if (report.truncated) return Verdict::none;
  for (const Region& region : report.regions) {
    if (region.runs > 0) return Verdict::pass;
  }
  return Verdict::none;
}

}  // namespace glstatewatch::report
