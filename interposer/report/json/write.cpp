#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "report/json/json.hpp"
#include "report/text.hpp"

namespace glstatewatch::report {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string dumped(const OrderedJson& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true, OrderedJson::error_handler_t::replace);
}

template <typename T>
void put_if_set(OrderedJson& object, const char* key, const T& value) {
  if (value != T{}) object[key] = value;
}

OrderedJson number_json(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  const bool negative_zero = number == 0 && std::signbit(number);
  const bool whole = std::trunc(number) == number && std::abs(number) < 0x1p53 && !negative_zero;
  return whole ? OrderedJson(static_cast<std::int64_t>(number)) : OrderedJson(number);
}

OrderedJson json_of(const Scalar& scalar) {
  if (const auto* number = std::get_if<double>(&scalar)) return number_json(*number);
  return std::visit([](const auto& value) { return OrderedJson(value); }, scalar);
}

OrderedJson json_of(const Frame& frame) {
  OrderedJson json;
  json["module"] = valid_utf8(frame.module);
  put_if_set(json, "path", frame.path);
  put_if_set(json, "build_id", frame.build_id);
  json["offset"] = frame.offset;
  put_if_set(json, "tail_call", frame.tail_call);
  put_if_set(json, "symbol", frame.symbol);
  put_if_set(json, "symbol_offset", frame.symbol_offset);
  put_if_set(json, "symbol_is_nearest", frame.symbol_is_nearest);
  put_if_set(json, "function", frame.function);
  put_if_set(json, "file", frame.file);
  put_if_set(json, "line", frame.line);
  put_if_set(json, "inlined", frame.inlined);
  return json;
}

OrderedJson json_of(const ContextInfo& context) {
  OrderedJson json;
  json["version"] = context.version;
  json["renderer"] = context.renderer;
  return json;
}

template <typename T>
OrderedJson array_of(const std::vector<T>& items) {
  OrderedJson array = OrderedJson::array();
  for (const T& item : items) array.push_back(json_of(item));
  return array;
}

void put_value(OrderedJson& object, const char* key, const Value& value) {
  if (!value.empty()) object[key] = value.size() == 1 ? json_of(value.front()) : array_of(value);
}

OrderedJson json_of(const Call& call) {
  OrderedJson json;
  json["call"] = call.call;
  json["stack"] = array_of(call.stack);
  return json;
}

OrderedJson json_of(const Object& object) {
  OrderedJson json;
  json["type"] = object.type;
  if (object.name) json["name"] = *object.name;
  put_if_set(json, "label", object.label);
  return json;
}

OrderedJson json_of(const Proof& proof) {
  OrderedJson json = OrderedJson::object();
  if (proof.pixels) json["pixels"] = *proof.pixels;
  put_if_set(json, "of", proof.of);
  put_if_set(json, "reason", proof.reason);
  put_if_set(json, "meant", proof.meant);
  if (proof.call) json.update(json_of(*proof.call));
  if (!proof.pixels) return json;
  OrderedJson& images = json["images"] = OrderedJson::object();
  put_if_set(images, "drawn", proof.images.drawn);
  put_if_set(images, "expected", proof.images.expected);
  put_if_set(images, "difference", proof.images.difference);
  return json;
}

OrderedJson json_of(const Finding& finding) {
  OrderedJson json;
  json["id"] = finding.id.empty() ? id_of(finding) : finding.id;
  json["region"] = valid_utf8(finding.region);
  json["kind"] = name_of(finding.kind);
  json["severity"] = severity_of(finding.kind);
  put_if_set(json, "state", finding.state);
  put_if_set(json, "target", finding.target);
  if (finding.index) json["index"] = *finding.index;
  if (finding.object) json["object"] = json_of(*finding.object);
  put_value(json, "before", finding.before);
  put_value(json, "after", finding.after);
  put_if_set(json, "before_label", finding.before_label);
  put_if_set(json, "after_label", finding.after_label);
  json["after_is_default"] = finding.after_is_default;
  json["count"] = finding.count;
  json["first_frame"] = finding.first_frame;
  if (finding.set_by) json["set_by"] = json_of(*finding.set_by);
  if (is_state_leak(finding.kind)) json["used_by"] = nullptr;
  if (finding.used_by) json["used_by"] = json_of(*finding.used_by);
  put_if_set(json, "live", finding.live);
  put_if_set(json, "relied_on", finding.relied_on);
  put_if_set(json, "restored", finding.restored);
  put_if_set(json, "suppressed", finding.suppressed);
  put_if_set(json, "hint", finding.hint);
  if (finding.proof) json["proof"] = json_of(*finding.proof);
  return json;
}

OrderedJson json_of(const Process& process) {
  OrderedJson json;
  json["pid"] = process.pid;
  json["command"] = process.command;
  json["frames"] = process.frames;
  json["complete"] = process.complete;
  put_if_set(json, "stopped", process.stopped);
  put_if_set(json, "unfinished", process.unfinished);
  json["contexts"] = array_of(process.contexts);
  return json;
}

OrderedJson json_of(const Caller& caller) {
  OrderedJson json;
  json["module"] = valid_utf8(caller.module);
  json["calls"] = caller.calls;
  put_if_set(json, "executable", caller.executable);
  put_if_set(json, "function", caller.function);
  put_if_set(json, "selected", caller.selected);
  put_if_set(json, "own_context", caller.own_context);
  return json;
}

OrderedJson json_of(const Region& region) {
  OrderedJson json;
  json["name"] = valid_utf8(region.name);
  json["runs"] = region.runs;
  put_if_set(json, "skipped", region.skipped);
  return json;
}

OrderedJson json_of(const Ending& ending) {
  OrderedJson json;
  json["status"] = ending.status;
  put_if_set(json, "signal", ending.signal);
  return json;
}

OrderedJson json_of(const Selection& selection) {
  OrderedJson json;
  put_if_set(json, "libraries", selection.libraries);
  put_if_set(json, "functions", selection.functions);
  put_if_set(json, "groups", selection.groups);
  return json;
}

OrderedJson json_of(const Party& party) {
  OrderedJson json;
  json["name"] = valid_utf8(party.name);
  json["role"] = name_of(party.role);
  put_if_set(json, "reason", party.reason);
  json["modules"] = party.modules;
  if (!party.selection.empty()) json["selection"] = json_of(party.selection);
  put_if_set(json, "interpreter", party.interpreter);
  return json;
}

OrderedJson json_of(const std::string& note) { return note; }

// Item by item, so that a large report is never held as a tree.
template <typename T>
void open_list(std::string& text, std::string_view key, const std::vector<T>& items) {
  text += ",\n" + json_string(key) + ": [";
  for (const T& item : items) {
    text += &item == items.data() ? "\n" : ",\n";
    text += dumped(json_of(item));
  }
}

template <typename T>
void add_list(std::string& text, std::string_view key, const std::vector<T>& items) {
  open_list(text, key, items);
  text += items.empty() ? "]" : "\n]";
}

}  // namespace

std::string json_string(std::string_view text) { return dumped(text); }

std::string to_json(const Finding& finding) { return dumped(json_of(finding)); }

std::string to_json(const Report& report) {
  std::string text(kJsonOpening);
  text += report.truncated ? kJsonTruncated : kJsonNotTruncated;
  text += fmt::format(",\n\"version\": {}", kVersion);
  add_list(text, "processes", report.processes);
  if (report.ending) text += ",\n\"ending\": " + dumped(json_of(*report.ending));
  if (!report.selection.empty()) text += ",\n\"selection\": " + dumped(json_of(report.selection));
  if (report.automatic) text += ",\n\"auto\": true";
  if (!report.parties.empty()) add_list(text, "parties", report.parties);
  add_list(text, "callers", report.callers);
  add_list(text, "regions", report.regions);
  if (!report.gaps.empty()) add_list(text, "gaps", report.gaps);
  add_list(text, "notes", report.notes);
  open_list(text, "findings", report.findings);
  text += kJsonClosing;
  return text;
}

}  // namespace glstatewatch::report
