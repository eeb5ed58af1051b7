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

Json location_in(const std::string& file, int line) {
  Json location;
  Json& physical = location["physicalLocation"];
  physical["artifactLocation"]["uri"] = (file.starts_with('/') ? "file://" : "") + percent_encoded(file);
  physical["region"]["startLine"] = std::max(line, 1);
  return location;
}

// Code scanning rejects a result without a file and a line, so the module stands in for an unknown one.
Json location_in_module(const Frame& frame) {
  return location_in(frame.module.empty() ? "unknown" : frame.module, 1);
}

Json location_of(const Frame& frame, const View& view) {
  const bool own = view.own_files.contains(frame.file);
  Json location =
      own || frame.file.starts_with('/') ? location_in(frame.file, frame.line) : location_in_module(frame);
  if (own) location["physicalLocation"]["artifactLocation"]["uriBaseId"] = "SRCROOT";
  if (!frame.function.empty()) {
    location["logicalLocations"].push_back(
        {{"fullyQualifiedName", report::printable(frame.function)}, {"kind", "function"}});
  }
  return location;
}

// The innermost line that the repository holds, since only there can the result be shown.
Json location_of(const report::Call* call, const View& view) {
  if (call == nullptr || call->stack.empty()) return location_in_module(Frame{});
  for (const Frame& frame : call->stack) {
    if (view.own_files.contains(frame.file)) return location_of(frame, view);
  }
  return location_in_module(call->stack.front());
}

void add_stack(Json& result, const std::string& role, const std::optional<report::Call>& call,
               const View& view) {
  if (!call || call->stack.empty()) return;
  Json stack;
  stack["message"] = message(role + report::printable(call->call));
  for (const Frame& frame : call->stack) {
    stack["frames"].push_back(
        {{"module", report::printable(frame.module)}, {"location", location_of(frame, view)}});
  }
  result["stacks"].push_back(std::move(stack));
}

Json step_of(const std::string& role, const report::Call& call, const View& view) {
  Json location = location_of(&call, view);
  location["message"] = message(role + report::printable(call.call));
  return location;
}

// Code scanning shows the call that is not blamed only in a code flow, or where the message links to it.
void add_other_call(Json& result, const Finding& finding, const View& view) {
  Json steps;
  if (finding.set_by) steps.push_back({{"location", step_of("set by ", *finding.set_by, view)}});
  if (finding.used_by) steps.push_back({{"location", step_of("used by ", *finding.used_by, view)}});
  const bool blames_user = report::info_of(finding.kind).blame == report::Blame::used_by;
  if (!(blames_user ? finding.set_by : finding.used_by)) return;
  Json other = (blames_user ? steps.front() : steps.back())["location"];
  other["id"] = 1;
  result["relatedLocations"].push_back(std::move(other));
  result["message"]["text"].get_ref<std::string&>() +=
      fmt::format(" See [the call that {} it](1).", blames_user ? "set" : "used");
  result["codeFlows"][0]["threadFlows"][0]["locations"] = std::move(steps);
}

std::string description_of(const Finding& finding) {
  std::string text = report::headline_of(finding) + '.';
  if (const std::string change = report::change_of(finding); !change.empty()) {
    const std::string subject = report::subject_of(finding);
    text += ' ' + (subject.empty() ? "" : subject + ": ") + change + '.';
  }
  if (finding.set_by) text += " Set by " + report::printable(finding.set_by->call) + '.';
  if (finding.used_by) text += " Used by " + report::printable(finding.used_by->call) + '.';
  if (finding.proof) text += " Proof: " + report::proof_text(finding) + '.';
  text += " Effect: " + report::effect_of(finding) + '.';
  return finding.hint.empty() ? text : text + " Hint: " + report::printable(finding.hint);
}

// A viewer sorts by `rank`, from 100 down.
void add_proof(Json& result, const Finding& finding, const report::Proof& proof) {
  constexpr double kUnproven = 50;
  result["rank"] = kUnproven;
  if (!proof.pixels) return;
  result["properties"]["pixels"] = *proof.pixels;
  result["properties"]["of"] = proof.of;
  result["rank"] =
      report::is_harmless(finding)
          ? 0
          : kUnproven * (1 + (static_cast<double>(*proof.pixels) / static_cast<double>(proof.of)));
}

Json sarif_result(const Finding& finding, const View& view) {
  Json result;
  result["ruleId"] = report::name_of(finding.kind);
  result["ruleIndex"] = report::position_of(finding.kind);
  result["level"] = report::severity_of(finding.kind);
  result["message"] = message(description_of(finding));
  result["locations"].push_back(location_of(report::blamed_call(finding), view));
  result["partialFingerprints"]["glstatewatchId/v1"] = finding.id;
  result["partialFingerprints"]["primaryLocationLineHash"] = finding.id;  // The only key that GitHub reads.
  result["occurrenceCount"] = std::max<std::uint64_t>(finding.count, 1);
  result["properties"]["region"] = report::printable(finding.region);
  if (finding.proof) add_proof(result, finding, *finding.proof);
  add_other_call(result, finding, view);
  add_stack(result, "set by ", finding.set_by, view);
  add_stack(result, "used by ", finding.used_by, view);
  if (finding.suppressed) result["suppressions"].push_back({{"kind", "external"}});
  return result;
}

Json driver() {
  Json json{{"name", "glstatewatch"}, {"version", GLSTATEWATCH_VERSION}};
  for (const report::KindInfo& kind : report::all_kinds()) {
    Json rule;
    rule["id"] = kind.name;
    rule["shortDescription"]["text"] = kind.meaning;
    Finding any;
    any.kind = kind.kind;
    const std::string description = fmt::format("{} Effect: {}.", kind.meaning, report::effect_of(any));
    rule["fullDescription"]["text"] = description;
    rule["help"]["text"] = description + " `glstatewatch fix REPORT` prints a remedy for each finding.";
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
    // Code scanning opens an alert for a result even if it is marked as suppressed.
    if (block.lead().suppressed && !view.verbose) continue;
    for (const Finding& finding : block.findings) run["results"].push_back(sarif_result(finding, view));
  }
  Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return log.dump(1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace glstatewatch::cli
