#include "report/suppressions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/json/input.hpp"
#include "report/json/json.hpp"

namespace glstatewatch::report {
namespace {

using Json = nlohmann::json;
using Rule = Suppressions::Rule;

constexpr std::array<std::string_view, 7> kGlobFields{"region", "module", "kind", "state",
                                                      "target", "object", "id"};

std::string text_of(const Finding& finding, std::string_view field) {
  if (field == "region") return valid_utf8(finding.region);
  if (field == "module") return valid_utf8(module_of(finding));
  if (field == "kind") return std::string(name_of(finding.kind));
  if (field == "state") return valid_utf8(finding.state);
  if (field == "target") return valid_utf8(finding.target);
  if (field == "object") return finding.object ? valid_utf8(finding.object->type) : "";
  return id_of(finding);
}

bool matches(const Rule& rule, const Finding& finding) {
  if (rule.index && rule.index != finding.index) return false;
  if (rule.after_is_default && !finding.after_is_default) return false;
  return std::all_of(rule.globs.begin(), rule.globs.end(), [&](const Suppressions::Glob& glob) {
    return glob_matches(glob.pattern, text_of(finding, glob.field));
  });
}

// A used leak that nobody tried to prove counts as visible. `live` counts as neither: it depends on the
// moment at which a program was stopped, and would make a baseline fail at random.
bool has_lapsed(const Rule& rule, const Finding& finding, bool awaits_proof) {
  if (rule.unless != "visible") return !rule.unless.empty() && finding.used_by;
  if (finding.proof || awaits_proof) return is_visible(finding);
  return is_error(finding.kind) && finding.used_by;
}

// The only text that a rule's field can match; empty if there are more.
std::string literal_of(const Rule& rule, std::string_view field) {
  for (const Suppressions::Glob& glob : rule.globs) {
    if (glob.field != field) continue;
    std::string literal;
    bool escaped = false;
    for (const char character : glob.pattern) {
      escaped = !escaped && character == '\\';
      if (!escaped) literal += character;
    }
    if (glob_escaped(literal) == glob.pattern) return literal;
  }
  return {};
}

std::string key_of(const std::string& region, const std::string& state) { return region + '\xff' + state; }

void require_known_kind(const std::string& pattern) {
  std::vector<std::string> names;
  for (const KindInfo& kind : all_kinds()) {
    if (glob_matches(pattern, names.emplace_back(kind.name))) return;
  }
  throw std::runtime_error("unknown kind " + excerpt(pattern) + "; the kinds are " + joined(names, ", "));
}

void read_glob(Rule& rule, const std::string& field, const Json& json) {
  if (std::find(kGlobFields.begin(), kGlobFields.end(), field) == kGlobFields.end()) {
    throw std::runtime_error("unknown field " + excerpt(field) + "; the fields are " +
                             joined({kGlobFields.begin(), kGlobFields.end()}, ", ") +
                             ", index, after, unless, reason");
  }
  // People copy "object": {"type": ...} from a report.
  const bool as_in_report = field == "object" && json.size() == 1 && json.contains("type");
  const Json& pattern = as_in_report ? json.at("type") : json;
  if (!pattern.is_string()) throw std::runtime_error(in_quotes(field) + " must be a string");
  rule.globs.push_back({field, pattern.get<std::string>()});
  if (field == "kind") require_known_kind(rule.globs.back().pattern);
}

Rule rule_from(const Json& json) {
  if (!json.is_object()) throw std::runtime_error(R"(expected an object, such as {"region": "overlay"})");
  Rule rule;
  for (const auto& [field, value] : json.get_ref<const Json::object_t&>()) {
    if (field == "index") {
      rule.index = whole_number(value);
      if (!rule.index) throw std::runtime_error(R"("index" must be a whole number, 0 or more)");
    } else if (field == "after") {
      if (value != "default") throw std::runtime_error(R"("after" can only be "default")");
      rule.after_is_default = true;
    } else if (field == "unless") {
      if (value != "used" && value != "visible")
        throw std::runtime_error(R"("unless" can only be "used" or "visible")");
      rule.unless = value.get<std::string>();
    } else if (field != "reason") {
      read_glob(rule, field, value);
    }
  }
  if (rule.globs.empty() && !rule.index && !rule.after_is_default) {
    throw std::runtime_error(R"(no field to match; to accept everything, write "region": "*")");
  }
  rule.text = json.dump();
  return rule;
}

}  // namespace

Suppressions Suppressions::load(const std::string& path) { return parse_file(path, parse); }

Suppressions Suppressions::parse(std::string_view text) {
  const Json json = parse_json(text);
  if (!json.is_array()) throw std::runtime_error("not a suppression file: expected an array of rules");
  Suppressions result;
  for (const Json& element : json) {
    const std::size_t position = result.rules_.size();
    const Rule& rule = result.rules_.emplace_back(naming_place(
        [&] { return fmt::format("rule {}", position + 1); }, [&] { return rule_from(element); }));
    result.rules_by_key_[key_of(literal_of(rule, "region"), literal_of(rule, "state"))].push_back(position);
  }
  return result;
}

void Suppressions::apply(Finding& finding) {
  finding.suppressed = false;
  const std::string region = text_of(finding, "region");
  const std::string state = text_of(finding, "state");
  for (const std::string& key :
       {key_of(region, state), key_of(region, ""), key_of("", state), key_of("", "")}) {
    const auto candidates = rules_by_key_.find(key);
    if (candidates == rules_by_key_.end()) continue;
    for (const std::size_t position : candidates->second) {
      Rule& rule = rules_[position];
      if (!matches(rule, finding)) continue;
      if (has_lapsed(rule, finding, awaits_proofs_)) {
        rule.lapsed = true;
      } else {
        rule.used = finding.suppressed = true;
      }
    }
  }
}

std::vector<std::string> Suppressions::unused() const {
  std::vector<std::string> lines;
  for (std::size_t position = 0; position < rules_.size(); ++position) {
    const Rule& rule = rules_[position];
    if (rule.lapsed) {
      lines.push_back(fmt::format("suppression rule {} does not accept a finding that is now {}: {}",
                                  position + 1, rule.unless, printable(rule.text)));
    } else if (!rule.used) {
      lines.push_back(fmt::format("unused suppression rule {}: {}", position + 1, printable(rule.text)));
    }
  }
  return lines;
}

std::string rule_for(const Finding& finding, bool proved) {
  std::vector<std::string> fields;
  for (const std::string_view field : kGlobFields) {
    const std::string text = text_of(finding, field);
    if (field == "id" || (text.empty() && field != "region")) continue;
    fields.push_back(json_string(field) + ": " + json_string(glob_escaped(text)));
  }
  if (finding.index) fields.push_back(fmt::format(R"("index": {})", *finding.index));
  if (finding.after_is_default) fields.emplace_back(R"("after": "default")");
  const bool unread = is_state_leak(finding.kind) && !finding.used_by;
  if (finding.proof ? !is_visible(finding) : unread)
    fields.push_back(fmt::format(R"("unless": "{}")", proved || finding.proof ? "visible" : "used"));
  return '{' + joined(fields, ", ") + '}';
}

}  // namespace glstatewatch::report
