#include "report/model.hpp"

#include "report/text.hpp"

namespace glstatewatch::report {

std::string_view name_of(Kind kind) {
  constexpr std::array<std::string_view, kKinds.size()> kNames{
      "state",   "object_state", "object_deleted", "object_leak", "gl_error",
      "context", "unbalanced",   "inherited",      "latent"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::optional<Kind> kind_named(std::string_view name) {
  for (const Kind kind : kKinds) {
    if (name_of(kind) == name) return kind;
  }
  return std::nullopt;
}

const Call* blamed_call(const Finding& finding) {
  const std::optional<Call>& call = finding.kind == Kind::inherited ? finding.used_by : finding.set_by;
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
  add(finding.index ? std::to_string(*finding.index) : "");
  add(finding.object ? finding.object->type : "");
  add(module_of(finding));
  add(finding.after_is_default ? "default" : "");
  return hexadecimal(hash, 16);
}

}  // namespace glstatewatch::report
