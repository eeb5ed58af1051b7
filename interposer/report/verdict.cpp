#include "report/verdict.hpp"

#include <utility>

namespace glstatewatch::report {
namespace {

constexpr std::pair<FailOn, std::string_view> kPolicies[]{
    {FailOn::error, "error"}, {FailOn::warning, "warning"}, {FailOn::used, "used"}};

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
