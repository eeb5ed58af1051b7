#include "report/summary/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "report/text.hpp"

namespace glstatewatch::report {
namespace {

using Lines = std::vector<std::string>;

constexpr std::string_view kMark = R"(the SDK's calls with GLSTATEWATCH_SCOPE("name"))";

bool any_matches(const std::vector<std::string>& patterns, const std::string& name) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return glob_matches(pattern, name); });
}

std::string function_of(const Caller& caller) { return std::string(without_parameters(caller.function)); }

bool is_selected(const Caller& caller, const Selection& selection) {
  if (caller.selected) return true;
  if (!caller.executable) return any_matches(selection.libraries, caller.module);
  return !caller.function.empty() && any_matches(selection.functions, function_of(caller));
}

// It names no other module: selecting the host instead would only lead back here.
Lines why_the_selection_made_no_region(const std::vector<const Caller*>& selected, bool others_called) {
  Lines lines;
  for (const Caller* caller : selected) {
    const char* reason = "only before the host had used the context, or with none current";
    if (caller->own_context) reason = "only in a context of its own, where it cannot change the host's state";
    if (!others_called) reason = "as the only module, and no call from outside the selection came first";
    lines.push_back(fmt::format("The selected code in {} called GL {}.", printable(caller->module), reason));
  }
  lines.push_back(
      others_called
          ? fmt::format("No selection gives a verdict on that. To check it anyway, mark {}.", kMark)
          : fmt::format("If it holds both host and SDK, select only the SDK's functions, or mark {}.",
                        kMark));
  return lines;
}

std::string way_to_watch(const Caller& caller, const Report& report) {
  if (!caller.executable) return command_with({"--library", glob_escaped(caller.module)}, report);
  const std::string function = function_of(caller);
  if (function.empty()) return "it has no symbols, so only markers can watch a part of it";
  if (function == "main") return "its calls are in main, which is the whole program; mark a part of it";
  return command_with({"--function", glob_escaped(function)}, report);
}

}  // namespace

std::string command_with(const std::vector<std::string>& options, const Report& report) {
  std::vector<std::string> words{"glstatewatch", "run"};
  words.insert(words.end(), options.begin(), options.end());
  words.emplace_back("--");
  const std::vector<std::string>& command = report.processes.front().command;
  words.insert(words.end(), command.begin(), command.end());
  if (command.empty()) words.emplace_back("PROGRAM");
  return shell_command(words);
}

Lines advice_for_no_region(const Report& report) {
  std::vector<const Caller*> selected;
  std::multimap<std::uint64_t, const Caller*, std::greater<>> others_by_calls;
  for (const Caller& caller : report.callers) {
    if (caller.module.empty()) continue;
    if (is_selected(caller, report.selection)) {
      selected.push_back(&caller);
    } else {
      others_by_calls.emplace(caller.calls, &caller);
    }
  }
  if (!selected.empty()) return why_the_selection_made_no_region(selected, !others_by_calls.empty());

  Lines lines{
      report.selection.empty()
          ? fmt::format("Mark {}, or select them with --library, --function or --group.", kMark)
          : fmt::format("The selection matched nothing that called GL. Change it, or mark {}.", kMark)};
  if (!others_by_calls.empty()) lines.emplace_back("These modules called GL:");
  for (const auto& [calls, caller] : others_by_calls) {
    lines.push_back(fmt::format("  {} ({}): {}", printable(caller->module), counted(calls, "call"),
                                way_to_watch(*caller, report)));
  }
  return lines;
}

}  // namespace glstatewatch::report
