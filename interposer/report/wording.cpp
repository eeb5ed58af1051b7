#include "report/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "report/state_info.hpp"

namespace glstatewatch::report {
namespace {

// Most GL state is single precision: 0.1f should not read 0.10000000149011612.
std::string number_text(double number) {
  if (std::abs(number) >= 1 && std::abs(number) < 0x1p53 && std::trunc(number) == number) {
    return fmt::format("{:.0f}", number);
  }
  const bool single = std::abs(number) <= std::numeric_limits<float>::max() &&
                      static_cast<double>(static_cast<float>(number)) == number;
  return single ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
}

std::string scalar_text(const Scalar& scalar) {
  if (const auto* flag = std::get_if<bool>(&scalar)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&scalar)) return fmt::format("{}", *integer);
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
  return type_text(finding) + (object.name ? fmt::format(" {}", *object.name) : "") +
         (object.label.empty() ? "" : ' ' + in_quotes(object.label));
}

std::string title_of(const Finding& finding) {
  const std::optional<StateInfo> info = state_info(finding);
  if (info && !info->title.empty()) return std::string(info->title);
  return finding.state.empty() ? "state" : printable(finding.state);
}

std::string with_commas(std::uint64_t number) {
  std::string text = fmt::format("{}", number);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

// Never rounded to none or all.
std::string share_text(std::uint64_t part, std::uint64_t whole) {
  if (part >= whole) return "100%";
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  return percent < 1 ? "under 1%" : fmt::format("{:.0f}%", std::min(percent, 99.0));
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
  if (finding.index) subject += fmt::format("[{}]", *finding.index);
  if (const std::string_view instead = info_of(finding.kind).subject; subject.empty() && !instead.empty()) {
    return fmt::format(fmt::runtime(instead), fmt::arg("type", type_text(finding)));
  }
  if (finding.object) subject += (subject.empty() ? "" : " of ") + object_text(finding);
  return subject;
}

std::string change_of(const Finding& finding) {
  std::string before = value_text(finding.before, finding.before_label);
  std::string after = value_text(finding.after, finding.after_label);
  if (before.empty()) return after;
  if (after.empty() || info_of(finding.kind).one_value) return before;
  return before + " -> " + after;
}

std::string worded(std::string_view text, const Finding& finding) {
  // A large report has many findings, and most texts need few of these.
  const auto if_named = [&](std::string_view name, std::string (*words)(const Finding&)) {
    return text.find(name) != std::string_view::npos ? words(finding) : "";
  };
  return fmt::format(fmt::runtime(text), fmt::arg("subject", if_named("{subject}", subject_of)),
                     fmt::arg("change", if_named("{change}", change_of)),
                     fmt::arg("before", value_text(finding.before, finding.before_label)),
                     fmt::arg("after", value_text(finding.after, finding.after_label)),
                     fmt::arg("title", if_named("{title}", title_of)),
                     fmt::arg("object", if_named("{object}", object_text)),
                     fmt::arg("type", if_named("{type}", type_text)));
}

std::string headline_of(const Finding& finding) {
  return in_quotes(finding.region) + ' ' + worded(info_of(finding.kind).headline, finding);
}

std::string effect_of(const Finding& finding) {
  const std::optional<StateInfo> info = is_state_leak(finding.kind) ? state_info(finding) : std::nullopt;
  return info ? std::string(info->effect) : worded(info_of(finding.kind).effect, finding);
}

std::string proof_text(const Finding& finding) {
  if (!finding.proof) return {};
  const Proof& proof = *finding.proof;
  if (!proof.pixels) return "unproven" + (proof.reason.empty() ? "" : ": " + printable(proof.reason));
  if (*proof.pixels == 0) return "changes no pixel of the calls that were tried";
  const std::string_view call = proof.call ? std::string_view(proof.call->call) : "";
  const char* noun = call.starts_with("glClear") ? "clear" : call.starts_with("glBlit") ? "blit" : "draw";
  const char* excuse = is_state_leak(finding.kind)
                           ? "; the host had nothing there, so this may be the SDK's result"
                           : "; the host was not seen to draw with it, so it may be meant for the SDK";
  return fmt::format("changes {} of {} pixels ({}) of this {}{}", with_commas(*proof.pixels),
                     with_commas(proof.of), share_text(*proof.pixels, proof.of), noun,
                     proof.meant ? excuse : "");
}

std::string place_of(const Frame& frame) {
  std::string function = frame.function;
  if (function.empty() && !frame.symbol_is_nearest) function = without_parameters(frame.symbol);
  std::string where = frame.file + (frame.line > 0 ? fmt::format(":{}", frame.line) : "");
  if (frame.file.empty()) {
    where = fmt::format("{}{}{:#x}", frame.module, frame.module.empty() ? "" : "+", frame.offset);
    if (frame.function.empty() && !function.empty()) function += fmt::format("+{:#x}", frame.symbol_offset);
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
    line +=
        (info_of(finding.kind).blame == Blame::used_by ? ", used by " : ", set by ") + printable(call->call);
    if (!call->stack.empty()) line += " in " + place_of(call->stack.front());
  }
  if (!finding.hint.empty()) line += " (" + printable(finding.hint) + ')';
  return line;
}

}  // namespace glstatewatch::report
