#include "support/options.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "report/text.hpp"

namespace glstatewatch {
namespace {

constexpr std::string_view kPrefix = "GLSTATEWATCH_";

// Commas separate, unless written "\,".
bool read_list(std::string_view text, std::vector<std::string>& list) {
  list.emplace_back();
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == ',') {
      list.emplace_back();
    } else {
      list.back() += text.substr(i, 2) == "\\," ? text[++i] : text[i];
    }
  }
  for (std::string& item : list) {
    item.erase(0, item.find_first_not_of(' '));
    item.erase(item.find_last_not_of(' ') + 1);
  }
  std::erase(list, "");
  return true;
}

template <class Number>
bool read_number(std::string_view text, Number lowest, Number highest, Number& number) {
  Number read{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), read);
  const bool good = error == std::errc() && end == text.end() && read >= lowest && read <= highest;
  if (good) number = read;
  return good;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

bool read_switch(std::string_view text, bool& on) {
  on = is_one_of(text, {"1", "true", "yes", "on"});
  return on || is_one_of(text, {"0", "false", "no", "off"});
}

bool read_party_rules(std::string_view text, Options& to) {
  std::vector<std::string> list;
  read_list(text, list);
  std::vector<report::PartyRule> rules;
  for (const std::string& item : list) {
    const std::optional<report::PartyRule> rule = report::parse_party_rule(item);
    if (!rule) return false;
    rules.push_back(*rule);
  }
  to.party_rules = std::move(rules);
  return true;
}

struct Variable {
  std::string_view name;
  std::string_view takes;
  bool (*read)(std::string_view, Options&);
};

constexpr std::array<Variable, 16> kVariables = {{
    {"REPORT", "", [](std::string_view text, Options& to) { return to.report = text, true; }},
    {"SUPPRESSIONS", "", [](std::string_view text, Options& to) { return to.suppressions = text, true; }},
    {"GROUP", "", [](std::string_view text, Options& to) { return read_list(text, to.groups); }},
    {"LIBRARY", "", [](std::string_view text, Options& to) { return read_list(text, to.libraries); }},
    {"FUNCTION", "", [](std::string_view text, Options& to) { return read_list(text, to.functions); }},
    {"AUTO", "1 or 0", [](std::string_view text, Options& to) { return read_switch(text, to.automatic); }},
    {"PARTY", report::kPartyRuleForm, read_party_rules},
    {"RESTORE", "1 or 0", [](std::string_view text, Options& to) { return read_switch(text, to.restore); }},
    {"ISOLATE", "1 or 0", [](std::string_view text, Options& to) { return read_switch(text, to.isolate); }},
    {"PROVE", "1 or 0", [](std::string_view text, Options& to) { return read_switch(text, to.prove); }},
    {"FRAMES", "a whole number above 0",
     [](std::string_view text, Options& to) {
       return read_number<std::uint64_t>(text, 1, UINT64_MAX, to.frames);
     }},
    {"TIMEOUT", "a number of seconds above 0",
     [](std::string_view text, Options& to) { return read_number(text, 1e-9, 1e9, to.timeout); }},
    {"EXITCODE", "a number from 0 to 255",
     [](std::string_view text, Options& to) {
       if (int code = 0; read_number(text, 0, 255, code)) to.exit_code = code;
       return to.exit_code.has_value();
     }},
    {"CAPTURE", "auto, full or touched",
     [](std::string_view text, Options& to) {
       to.capture = text == "full"      ? Capture::full
                    : text == "touched" ? Capture::touched
                                        : Capture::automatic;
       return to.capture != Capture::automatic || text == "auto";
     }},
    {"FAIL_ON", "error, warning, used or visible",
     [](std::string_view text, Options& to) {
       const auto named = report::fail_on_named(text);
       to.fail_on = named.value_or(to.fail_on);
       to.fail_on_is_given = named.has_value();
       return named.has_value();
     }},
    {"LOG", "trace, debug, info, warn, error, critical or off",
     [](std::string_view text, Options& to) {
       const bool good =
           is_one_of(text, {"trace", "debug", "info", "warn", "warning", "err", "error", "critical", "off"});
       if (good) to.log_level = text;
       return good;
     }},
}};

void read_variable(std::string_view assignment, Options& options) {
  const std::string_view name = assignment.substr(0, assignment.find('='));
  const std::string_view value = assignment.substr(std::min(name.size() + 1, assignment.size()));
  const auto* variable = std::ranges::find(kVariables, name.substr(kPrefix.size()), &Variable::name);
  if (variable == kVariables.end()) {
    options.complaints.push_back(report::printable(name) + " is not a known variable, and is ignored");
  } else if (!value.empty() && !variable->read(value, options)) {
    options.complaints.push_back(report::printable(assignment) + " is ignored: it takes " +
                                 std::string(variable->takes));
  }
}

}  // namespace

const Options& options() {
  static const Options& kOptions = *[] {
    auto* read = new Options;
    const std::unique_ptr<char, void (*)(void*)> folder(getcwd(nullptr, 0), std::free);
    read->start_folder = folder ? folder.get() : ".";
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
      if (std::string_view(*entry).starts_with(kPrefix)) read_variable(*entry, *read);
    }
    read->restore = read->restore || read->isolate;
    if (read->automatic && !read->fail_on_is_given) read->fail_on = report::FailOn::visible;
    read->prove = read->prove || read->fail_on == report::FailOn::visible;
    return read;
  }();
  return kOptions;
}

}  // namespace glstatewatch
