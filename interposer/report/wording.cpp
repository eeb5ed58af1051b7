#include "report/wording.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "report/state_info.hpp"

namespace glstatewatch::report {
namespace {

template <typename T>
std::string shortest_digits(T number) {
  std::array<char, 32> buffer{};
  return {buffer.begin(), std::to_chars(buffer.begin(), buffer.end(), number).ptr};
}

// Most GL state is single precision: 0.1f should not read 0.10000000149011612.
std::string number_text(double number) {
  if (std::abs(number) >= 1 && std::abs(number) < 0x1p53 && std::trunc(number) == number) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  const bool single = std::abs(number) <= std::numeric_limits<float>::max() &&
                      static_cast<double>(static_cast<float>(number)) == number;
  return single ? shortest_digits(static_cast<float>(number)) : shortest_digits(number);
}

std::string scalar_text(const Scalar& scalar) {
  if (const auto* flag = std::get_if<bool>(&scalar)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&scalar)) return std::to_string(*integer);
  if (const auto* number = std::get_if<double>(&scalar)) return number_text(*number);
  return printable(std::get<std::string>(scalar));
}

std::string type_text(const Finding& finding) {
  std::string type = finding.object ? printable(finding.object->type) : "GL";
  std::replace(type.begin(), type.end(), '_', ' ');
  return type;
}

std::string object_text(const Finding& finding) {
  if (!finding.object) return "object";
  const Object& object = *finding.object;
  if (object.name == 0U) return "default " + type_text(finding);
  return type_text(finding) + (object.name ? ' ' + std::to_string(*object.name) : "") +
         (object.label.empty() ? "" : ' ' + in_quotes(object.label));
}

std::string title_of(const Finding& finding) {
  const std::optional<StateInfo> info = state_info(finding);
  if (info && !info->title.empty()) return std::string(info->title);
  return finding.state.empty() ? "state" : printable(finding.state);
}

std::string deed_of(const Finding& finding) {
  switch (finding.kind) {
    case Kind::state:
      return "leaks " + title_of(finding);
    case Kind::object_state:
      return "changes " + title_of(finding) + " in the host's " + object_text(finding);
    case Kind::object_deleted:
      return "deletes the host's " + object_text(finding);
    case Kind::object_leak:
      return "keeps creating " + type_text(finding) + " objects that it never deletes";
    case Kind::gl_error:
      return "leaves a GL error pending";
    case Kind::context:
      return "leaves another context or surface current, or none";
    case Kind::unbalanced:
      return "has a begin or an end without its partner";
    case Kind::inherited:
      return "inherits " + title_of(finding) + " from the host";
    case Kind::latent:
      return "sets " + title_of(finding) + " without saving it";
  }
  return {};
}

}  // namespace

std::string value_text(const Value& value, std::string_view label) {
  std::vector<std::string> parts(value.size());
  std::transform(value.begin(), value.end(), parts.begin(), scalar_text);
  const std::string text = joined(parts, ", ");
  return (parts.size() > 1 ? '[' + text + ']' : text) + (label.empty() ? "" : ' ' + in_quotes(label));
}

std::string subject_of(const Finding& finding) {
  std::string subject = printable(finding.state);
  if (!finding.target.empty()) subject += '[' + printable(finding.target) + ']';
  if (finding.index) subject += '[' + std::to_string(*finding.index) + ']';
  if (finding.kind == Kind::object_leak && subject.empty()) return "live " + type_text(finding) + " objects";
  if (finding.object) subject += (subject.empty() ? "" : " of ") + object_text(finding);
  return subject;
}

std::string change_of(const Finding& finding) {
  std::string before = value_text(finding.before, finding.before_label);
  std::string after = value_text(finding.after, finding.after_label);
  if (before.empty()) return after;
  if (after.empty() || !is_error(finding.kind)) return before;
  return before + " -> " + after;
}

std::string headline_of(const Finding& finding) { return in_quotes(finding.region) + ' ' + deed_of(finding); }

std::string effect_of(const Finding& finding) {
  switch (finding.kind) {
    case Kind::state:
    case Kind::object_state: {
      const std::optional<StateInfo> info = state_info(finding);
      return std::string(info ? info->effect : "later calls see a value that the host did not set");
    }
    case Kind::object_deleted:
      return "the host's next use of that name fails, or reaches another object";
    case Kind::object_leak:
      return "the driver's memory grows for as long as the program runs";
    case Kind::gl_error:
      return "the host's next glGetError blames one of its own calls";
    case Kind::context:
      return "the host's later calls go to the wrong context or surface, or nowhere";
    case Kind::unbalanced:
      return "part of the program's work was not checked";
    case Kind::inherited:
      return "what the region draws, uploads or reads depends on what the host left set";
    case Kind::latent:
      return "this leaks in any host that holds another value";
  }
  return {};
}

std::string_view meaning_of(Kind kind) {
  constexpr std::array<std::string_view, kKinds.size()> kMeanings{
      "A region left context state changed.",
      "A region left state changed inside one of the host's objects.",
      "A region deleted one of the host's objects.",
      "A region's live objects keep growing from run to run.",
      "A region raised a GL error and left it pending.",
      "A region left another context or surface current, or none.",
      "A region ended without a begin, or was still open at exit.",
      "A region used non-default host state that it never set.",
      "A region set state that it never saved, and it happens to end as it began."};
  return kMeanings.at(static_cast<std::size_t>(kind));
}

std::string place_of(const Frame& frame) {
  std::string function =
      frame.function.empty() ? std::string(without_parameters(frame.symbol)) : frame.function;
  std::string where = frame.file + (frame.line > 0 ? ':' + std::to_string(frame.line) : "");
  if (frame.file.empty()) {
    where = frame.module + (frame.module.empty() ? "0x" : "+0x") + hexadecimal(frame.offset);
    if (frame.function.empty() && !function.empty()) function += "+0x" + hexadecimal(frame.symbol_offset);
  }
  return printable(function.empty() ? where : function + "  " + where);
}

std::string one_line(const Finding& finding) {
  std::string line = std::string(finding.suppressed ? "suppressed" : severity_of(finding.kind)) + ": " +
                     headline_of(finding);
  const std::string subject = subject_of(finding);
  const std::string change = change_of(finding);
  if (!finding.state.empty() || !change.empty()) {
    line += ": " + subject + (subject.empty() || change.empty() ? "" : " ") + change;
  }
  if (const Call* call = blamed_call(finding)) {
    line += (finding.kind == Kind::inherited ? ", used by " : ", set by ") + printable(call->call);
    if (!call->stack.empty()) line += " in " + place_of(call->stack.front());
  }
  if (!finding.hint.empty()) line += " (" + printable(finding.hint) + ')';
  return line;
}

}  // namespace glstatewatch::report
