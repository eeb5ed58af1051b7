#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/format/formats.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

using Json = nlohmann::json;
using report::Finding;
using report::Frame;

std::string percent_encoded(const std::string& path) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string uri;
  for (const char character : path) {
    if (kPlain.find(character) != std::string_view::npos) {
      uri += character;
    } else {
      uri += fmt::format("%{:02x}", static_cast<unsigned char>(character));
    }
  }
  return uri;
}

// In a SARIF message "[a](b)" is a link and "{0}" a placeholder.
Json message(const std::string& words) {
  std::string text;
  for (const char character : words) {
    if (character == '(' && text.ends_with(']')) text += ' ';
    text.append(character == '{' || character == '}' ? 2 : 1, character);
  }
  return {{"text", text}};
}

bool in_repository(const Frame& frame) { return !frame.file.empty() && !frame.file.starts_with('/'); }

Json location_of(const Frame& frame) {
  Json location;
  Json& artifact = location["physicalLocation"]["artifactLocation"];
  // Code scanning rejects a result without a file, so the module stands in for an unknown one.
  const std::string& file = frame.file.empty() ? frame.module : frame.file;
  artifact["uri"] =
      (file.starts_with('/') ? "file://" : "") + percent_encoded(file.empty() ? "unknown" : file);
  if (in_repository(frame)) artifact["uriBaseId"] = "SRCROOT";
  if (frame.line > 0) location["physicalLocation"]["region"]["startLine"] = frame.line;
  if (!frame.function.empty()) {
    location["logicalLocations"].push_back(
        {{"fullyQualifiedName", report::printable(frame.function)}, {"kind", "function"}});
  }
  return location;
}

// The innermost line that the repository holds, since only there can the result be shown.
Json location_of(const report::Call* call) {
  if (call == nullptr || call->stack.empty()) return location_of(Frame{});
  const auto own = std::find_if(call->stack.begin(), call->stack.end(), in_repository);
  return location_of(own != call->stack.end() ? *own : call->stack.front());
}

void add_stack(Json& result, const std::string& role, const std::optional<report::Call>& call) {
  if (!call || call->stack.empty()) return;
  Json stack;
  stack["message"] = message(role + report::printable(call->call));
  for (const Frame& frame : call->stack) {
    stack["frames"].push_back(
        {{"module", report::printable(frame.module)}, {"location", location_of(frame)}});
  }
  result["stacks"].push_back(std::move(stack));
}

std::string description_of(const Finding& finding) {
  std::string text = report::headline_of(finding) + '.';
  if (const std::string change = report::change_of(finding); !change.empty()) {
    const std::string subject = report::subject_of(finding);
    text += ' ' + (subject.empty() ? "" : subject + ": ") + change + '.';
  }
  if (finding.set_by) text += " Set by " + report::printable(finding.set_by->call) + '.';
  if (finding.used_by) text += " Used by " + report::printable(finding.used_by->call) + '.';
  text += " Effect: " + report::effect_of(finding) + '.';
  return finding.hint.empty() ? text : text + " Hint: " + report::printable(finding.hint);
}

Json result_of(const Finding& finding) {
  Json result;
  result["ruleId"] = report::name_of(finding.kind);
  result["ruleIndex"] = report::position_of(finding.kind);
  result["level"] = report::severity_of(finding.kind);
  result["message"] = message(description_of(finding));
  result["locations"].push_back(location_of(report::blamed_call(finding)));
  result["partialFingerprints"]["glstatewatchId/v1"] = finding.id;
  result["occurrenceCount"] = std::max<std::uint64_t>(finding.count, 1);
  result["properties"]["region"] = report::printable(finding.region);
  if (finding.used_by && report::info_of(finding.kind).blame != report::Blame::used_by) {
    Json user = location_of(&*finding.used_by);
    user["message"] = message("used by " + report::printable(finding.used_by->call));
    result["relatedLocations"].push_back(std::move(user));
  }
  add_stack(result, "set by ", finding.set_by);
  add_stack(result, "used by ", finding.used_by);
  if (finding.suppressed) result["suppressions"].push_back({{"kind", "external"}});
  return result;
}

Json driver() {
  Json json{{"name", "glstatewatch"}, {"version", GLSTATEWATCH_VERSION}};
  for (const report::KindInfo& kind : report::all_kinds()) {
    Json rule;
    rule["id"] = kind.name;
    rule["shortDescription"]["text"] = kind.meaning;
    rule["defaultConfiguration"]["level"] = report::severity_of(kind.kind);
    json["rules"].push_back(std::move(rule));
  }
  return json;
}

Json invocation_of(const View& view) {
  Json invocation;
  invocation["executionSuccessful"] = view.whole;
  const auto notify = [&invocation](const char* level, const std::string& text) {
    invocation["toolExecutionNotifications"].push_back({{"level", level}, {"message", message(text)}});
  };
  if (!view.whole) notify("error", report::joined(view.summary, "\n"));
  for (const std::string& note : view.notes) notify("note", note);
  return invocation;
}

}  // namespace

std::string as_sarif(const View& view) {
  Json run;
  run["tool"]["driver"] = driver();
  run["invocations"].push_back(invocation_of(view));
  run["originalUriBaseIds"]["SRCROOT"]["uri"] = "file://" + percent_encoded(view.source_root / "");
  run["results"] = Json::array();
  for (const Block& block : view.blocks) {
    for (const Finding& finding : block.findings) run["results"].push_back(result_of(finding));
  }
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return log.dump(1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace glstatewatch::cli
