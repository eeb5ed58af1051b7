#include <fmt/core.h>

#include <algorithm>
#include <concepts>
#include <limits>
#include <utility>

#include "report/json/input.hpp"
#include "report/json/json.hpp"

namespace glstatewatch::report {
namespace {

using Json = nlohmann::json;

void require(bool condition, const char* expected) {
  if (!condition) throw std::runtime_error(std::string("expected ") + expected);
}

void read(const Json& json, bool& value) {
  require(json.is_boolean(), "true or false");
  value = json.get<bool>();
}

void read(const Json& json, std::string& value) {
  require(json.is_string(), "a string");
  value = json.get<std::string>();
}

// Every integer field of a report is a count, an index or an address.
template <std::integral T>
void read(const Json& json, T& value) {
  const std::optional<std::uint64_t> number = whole_number(json);
  require(number.has_value(), "a whole number, 0 or more");
  require(std::in_range<T>(*number), "a smaller number");
  value = static_cast<T>(*number);
}

void read(const Json& json, Kind& kind) {
  std::string name;
  read(json, name);
  const std::optional<Kind> known = kind_named(name);
  if (!known) throw std::runtime_error("unknown kind " + excerpt(name));
  kind = *known;
}

void read(const Json& json, Party::Role& role) {
  std::string name;
  read(json, name);
  const auto* known = std::ranges::find(kRoleNames, name);
  if (known == kRoleNames.end()) throw std::runtime_error("unknown role " + excerpt(name));
  role = static_cast<Party::Role>(known - kRoleNames.begin());
}

Scalar scalar_of(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  const bool too_large = json.is_number_unsigned() && !std::in_range<std::int64_t>(json.get<std::uint64_t>());
  if (json.is_number_float() || too_large) return json.get<double>();
  if (json.is_number()) return json.get<std::int64_t>();
  require(json.is_string(), "a boolean, a number, a string or an array of these");
  std::string text = json.get<std::string>();
  if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
  if (text == "Infinity") return std::numeric_limits<double>::infinity();
  if (text == "-Infinity") return -std::numeric_limits<double>::infinity();
  return text;
}

void read(const Json& json, Value& value) {
  if (json.is_array()) {
    for (const Json& element : json) value.push_back(scalar_of(element));
  } else {
    value.push_back(scalar_of(json));
  }
}

void read(const Json& json, Frame& frame);
void read(const Json& json, Call& call);
void read(const Json& json, Object& object);
void read(const Json& json, Proof::Images& images);
void read(const Json& json, Proof& proof);
void read(const Json& json, Finding& finding);
void read(const Json& json, ContextInfo& context);
void read(const Json& json, Process& process);
void read(const Json& json, Caller& caller);
void read(const Json& json, Region& region);
void read(const Json& json, Ending& ending);
void read(const Json& json, Selection& selection);
void read(const Json& json, Party& party);

template <typename T>
void read(const Json& json, std::optional<T>& value) {
  read(json, value.emplace());
}

template <typename T>
void read(const Json& json, std::vector<T>& items) {
  require(json.is_array(), "an array");
  for (const Json& element : json) {
    naming_place([&] { return fmt::format("item {}", items.size()); },
                 [&] { read(element, items.emplace_back()); });
  }
}

// Leaves `value` alone, and returns false, if the field is missing or null.
template <typename T>
bool field(const Json& object, const char* key, T& value) {
  require(object.is_object(), "an object");
  const auto found = object.find(key);
  if (found == object.end() || found->is_null()) return false;
  naming_place([&] { return in_quotes(key); }, [&] { read(*found, value); });
  return true;
}

template <typename T>
void required_field(const Json& object, const char* key, T& value) {
  if (!field(object, key, value)) throw std::runtime_error(in_quotes(key) + " is missing");
}

void read(const Json& json, Frame& frame) {
  field(json, "module", frame.module);
  field(json, "path", frame.path);
  field(json, "build_id", frame.build_id);
  field(json, "offset", frame.offset);
  field(json, "tail_call", frame.tail_call);
  field(json, "symbol", frame.symbol);
  field(json, "symbol_offset", frame.symbol_offset);
  field(json, "symbol_is_nearest", frame.symbol_is_nearest);
  field(json, "function", frame.function);
  field(json, "file", frame.file);
  field(json, "line", frame.line);
  field(json, "inlined", frame.inlined);
}

void read(const Json& json, Call& call) {
  required_field(json, "call", call.call);
  field(json, "stack", call.stack);
}

void read(const Json& json, Object& object) {
  required_field(json, "type", object.type);
  field(json, "name", object.name);
  field(json, "label", object.label);
}

void read(const Json& json, Proof::Images& images) {
  field(json, "drawn", images.drawn);
  field(json, "expected", images.expected);
  field(json, "difference", images.difference);
}

void read(const Json& json, Proof& proof) {
  field(json, "pixels", proof.pixels);
  field(json, "of", proof.of);
  require(proof.pixels.value_or(0) <= proof.of, R"("of" to be at least "pixels")");
  field(json, "reason", proof.reason);
  field(json, "meant", proof.meant);
  if (std::string call; field(json, "call", call)) read(json, proof.call);
  field(json, "images", proof.images);
}

void read(const Json& json, Finding& finding) {
  required_field(json, "region", finding.region);
  required_field(json, "kind", finding.kind);
  field(json, "state", finding.state);
  field(json, "target", finding.target);
  field(json, "index", finding.index);
  field(json, "object", finding.object);
  field(json, "before", finding.before);
  field(json, "after", finding.after);
  field(json, "before_label", finding.before_label);
  field(json, "after_label", finding.after_label);
  field(json, "after_is_default", finding.after_is_default);
  if (!field(json, "count", finding.count)) finding.count = 1;
  field(json, "first_frame", finding.first_frame);
  field(json, "set_by", finding.set_by);
  field(json, "used_by", finding.used_by);
  field(json, "live", finding.live);
  field(json, "relied_on", finding.relied_on);
  field(json, "restored", finding.restored);
  field(json, "suppressed", finding.suppressed);
  field(json, "hint", finding.hint);
  field(json, "proof", finding.proof);
  if (!field(json, "id", finding.id)) finding.id = id_of(finding);
}

void read(const Json& json, ContextInfo& context) {
  field(json, "version", context.version);
  field(json, "renderer", context.renderer);
}

void read(const Json& json, Process& process) {
  field(json, "pid", process.pid);
  field(json, "command", process.command);
  field(json, "frames", process.frames);
  field(json, "complete", process.complete);
  field(json, "stopped", process.stopped);
  field(json, "unfinished", process.unfinished);
  field(json, "contexts", process.contexts);
}

void read(const Json& json, Caller& caller) {
  required_field(json, "module", caller.module);
  field(json, "calls", caller.calls);
  field(json, "executable", caller.executable);
  field(json, "function", caller.function);
  field(json, "selected", caller.selected);
  field(json, "own_context", caller.own_context);
}

void read(const Json& json, Region& region) {
  required_field(json, "name", region.name);
  required_field(json, "runs", region.runs);
  field(json, "skipped", region.skipped);
}

void read(const Json& json, Ending& ending) {
  required_field(json, "status", ending.status);
  field(json, "signal", ending.signal);
}

void read(const Json& json, Selection& selection) {
  field(json, "libraries", selection.libraries);
  field(json, "functions", selection.functions);
  field(json, "groups", selection.groups);
}

void read(const Json& json, Party& party) {
  required_field(json, "name", party.name);
  required_field(json, "role", party.role);
  field(json, "reason", party.reason);
  field(json, "modules", party.modules);
  field(json, "selection", party.selection);
  field(json, "interpreter", party.interpreter);
}

// Version 1 stored the nearest symbol, whether or not the address was inside it.
void mark_symbols_as_nearest(std::optional<Call>& call) {
  if (!call) return;
  for (Frame& frame : call->stack) frame.symbol_is_nearest = !frame.symbol.empty() && frame.symbol_offset > 0;
}

std::uint64_t known_version(const Json& json) {
  const auto found = json.find("version");
  const std::uint64_t version = found != json.end() ? whole_number(*found).value_or(0) : 0;
  if (version == 0)
    throw std::runtime_error("not a glstatewatch report: it has no whole number as \"version\"");
  if (version > kVersion) {
    throw std::runtime_error(fmt::format(
        "report version {} is newer than version {}, which this glstatewatch reads", version, kVersion));
  }
  return version;
}

}  // namespace

Report parse_report(std::string_view text) {
  const Json json = parse_json(text);
  const std::uint64_t version = known_version(json);
  Report report;
  if (!field(json, "findings", report.findings)) {
    throw std::runtime_error("not a glstatewatch report: it has no \"findings\"");
  }
  required_field(json, "regions", report.regions);
  field(json, "truncated", report.truncated);
  field(json, "processes", report.processes);
  field(json, "callers", report.callers);
  field(json, "notes", report.notes);
  field(json, "gaps", report.gaps);
  field(json, "ending", report.ending);
  field(json, "selection", report.selection);
  field(json, "auto", report.automatic);
  field(json, "parties", report.parties);
  if (version == 1) {
    for (Finding& finding : report.findings) {
      mark_symbols_as_nearest(finding.set_by);
      mark_symbols_as_nearest(finding.used_by);
    }
  }
  return report;
}

Report load_report(const std::string& path) { return parse_file(path, parse_report); }

}  // namespace glstatewatch::report
