#include "report/parties/lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/summary/advice.hpp"
#include "report/text.hpp"

namespace glstatewatch::report {
namespace {

using Role = Party::Role;

std::vector<std::string> names_in_role(const Report& report, Role role) {
  std::vector<std::string> names;
  for (const Party& party : report.parties) {
    if (party.role == role) names.push_back(printable(party.name));
  }
  return names;
}

std::string line_about(const Party& party) {
  std::string line = fmt::format("  {:<7}{}", name_of(party.role), printable(party.name));
  if (party.modules != std::vector{party.name} && !party.modules.empty())
    line += " (" + printable(joined(party.modules, ", ")) + ')';
  return party.reason.empty() ? line : line + ": it " + printable(party.reason);
}

void add_options(std::vector<std::string>& words, const Selection& selection) {
  for (const std::string& glob : selection.libraries) words.insert(words.end(), {"--library", glob});
  for (const std::string& glob : selection.functions) words.insert(words.end(), {"--function", glob});
}

std::vector<std::string> how_to_pin(const Report& report, FailOn fail_on) {
  std::vector<std::string> lines;
  std::vector<std::string> words;
  for (const Party& party : report.parties) {
    if (party.role != Role::guest) continue;
    add_options(words, party.selection);
    if (party.selection.empty())
      lines.push_back(fmt::format(R"(  no option selects the calls of {}; to pin them, mark them with {})",
                                  printable(party.name), R"(GLSTATEWATCH_SCOPE("name"))"));
  }
  if (words.empty()) return lines;
  words.insert(words.end(), {"--fail-on", std::string(name_of(fail_on))});
  lines.insert(lines.begin(), "  to pin this choice, replace --auto with: " + shell_command(words));
  return lines;
}

const Party* interpreter_in(const Report& report) {
  const auto found = std::ranges::find(report.parties, true, &Party::interpreter);
  return found == report.parties.end() ? nullptr : &*found;
}

}  // namespace

std::vector<std::string> parties_watched(const Report& report, FailOn fail_on) {
  std::vector<std::string> lines;
  for (const Role role : {Role::host, Role::guest, Role::helper}) {
    for (const Party& party : report.parties) {
      if (party.role == role) lines.push_back(line_about(party));
    }
  }
  for (std::string& line : how_to_pin(report, fail_on)) lines.push_back(std::move(line));
  return lines;
}

std::string why_there_is_no_guest(const Report& report) {
  if (!names_in_role(report, Role::guest).empty()) return "no guest called GL in a context of the host's";
  if (interpreter_in(report) != nullptr)
    return "the GL calls come from an interpreter, in which parties cannot be told apart";
  return "all GL calls come from one party, so nobody shares its context";
}

std::vector<std::string> advice_for_no_guest(const Report& report) {
  if (interpreter_in(report) != nullptr)
    return {"To check a part of the program, call glstatewatch_begin and glstatewatch_end around it."};
  return {
      R"(If an SDK is hidden in that, name it: --party 'sdk=libsdk.so*', or 'sdk=Sdk::*()' for functions.)"};
}

std::vector<std::string> what_auto_would_watch(const Report& report) {
  if (report.parties.empty()) return {};
  const std::vector<std::string> guests = names_in_role(report, Role::guest);
  if (guests.empty()) return {"--auto would watch nothing: " + why_there_is_no_guest(report) + '.'};
  return {fmt::format("--auto would take {} for the host, and watch {}:",
                      joined(names_in_role(report, Role::host), " with "), joined(guests, ", ")),
          "  " + command_with({"--auto"}, report)};
}

}  // namespace glstatewatch::report
