#include "report/model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/text.hpp"

namespace glstatewatch::report {

int weight_of(const Proof& proof) {
  if (proof.pixels == 0U) return 0;
  return (proof.pixels ? 3 : 1) + (proof.meant ? 0 : 1);
}

bool has_proofs(const Report& report) {
  return std::ranges::any_of(report.findings, [](const Finding& each) { return each.proof.has_value(); });
}

const Call* blamed_call(const Finding& finding) {
  const std::optional<Call>& call =
      info_of(finding.kind).blame == Blame::used_by ? finding.used_by : finding.set_by;
  return call ? &*call : nullptr;
}

std::string_view module_of(const Finding& finding) {
  const Call* call = blamed_call(finding);
  if (call == nullptr || call->stack.empty()) return {};
  return call->stack.front().module;
}

// FNV-1a. Users keep ids in baselines and code scanners, so this must never change.
std::string id_of(const Finding& finding) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  const auto add = [&hash](std::string_view field) {
    for (const char byte : valid_utf8(field) + '\xff') {
      hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
    }
  };
  add(finding.region);
  add(name_of(finding.kind));
  add(finding.state);
  add(finding.target);
  add(finding.index ? fmt::format("{}", *finding.index) : "");
  add(finding.object ? finding.object->type : "");
  add(module_of(finding));
  add(finding.after_is_default ? "default" : "");
  return fmt::format("{:016x}", hash);
}

}  // namespace glstatewatch::report
