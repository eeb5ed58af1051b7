#include "cli/run/environment.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <map>
#include <stdexcept>
#include <string_view>

namespace glstatewatch::cli {
namespace fs = std::filesystem;
namespace {

using Variables = std::map<std::string, std::string>;

Variables inherited_variables() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::string shim_to_preload(const fs::path& work_folder) {
  const fs::path shim =
      fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib/libglstatewatch.so";
  if (!fs::exists(shim))
    throw std::runtime_error("the installation is incomplete: " + shim.string() + " is missing");
  // The loader splits LD_PRELOAD at spaces and colons and expands "$", and has no way to quote them.
  if (shim.string().find_first_of(" :$") == std::string::npos) return shim;
  const fs::path link = work_folder / shim.filename();
  fs::create_symlink(shim, link);
  return link;
}

void prepend(std::string& list, const std::string& item) { list = list.empty() ? item : item + ':' + list; }

std::string comma_separated(const std::vector<std::string>& globs) {
  std::string list;
  for (const std::string& glob : globs) {
    if (!list.empty()) list += ',';
    for (const char character : glob) {
      if (character == ',') list += '\\';
      list += character;
    }
  }
  return list;
}

}  // namespace

std::vector<std::string> watched_environment(const Options& options, const fs::path& work_folder) {
  Variables variables = inherited_variables();
  prepend(variables["LD_PRELOAD"], shim_to_preload(work_folder));
  // ASan otherwise refuses to start when its runtime is not the first library.
  prepend(variables["ASAN_OPTIONS"], "verify_asan_link_order=0");
  variables.try_emplace("GLSTATEWATCH_LOG", "error");
  variables.erase("GLSTATEWATCH_EXITCODE");
  variables.erase("GLSTATEWATCH_TIMEOUT");

  const RunOptions& run = options.run;
  const bool rules_can_be_read_again = fs::is_regular_file(options.suppressions);  // Not so a pipe.
  const Variables settings{
      {"REPORT", work_folder / "%p.json"},
      {"GROUP", comma_separated(run.groups)},
      {"LIBRARY", comma_separated(run.libraries)},
      {"FUNCTION", comma_separated(run.functions)},
      {"AUTO", run.automatic ? "1" : ""},
      {"PARTY", comma_separated(run.party_rules)},
      {"FRAMES", run.frames > 0 ? fmt::format("{}", run.frames) : ""},
      {"CAPTURE", run.capture},
      {"RESTORE", run.restore ? "1" : ""},
      {"ISOLATE", run.isolate ? "1" : ""},
      {"PROVE", run.prove ? "1" : ""},
      {"SUPPRESSIONS", rules_can_be_read_again ? fs::absolute(options.suppressions).string() : ""},
      {"FAIL_ON", std::string(report::name_of(options.policy(run.automatic)))}};
  for (const auto& [option, value] : settings) {
    if (!value.empty()) variables["GLSTATEWATCH_" + option] = value;
  }

  std::vector<std::string> entries;
  for (const auto& [name, value] : variables) entries.emplace_back(name).append("=").append(value);
  return entries;
}

}  // namespace glstatewatch::cli
