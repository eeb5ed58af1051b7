#include "platform/libraries/preloads.hpp"

#include <link.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "platform/definitions.hpp"
#include "platform/loader.hpp"
#include "platform/system.hpp"
#include "report/text.hpp"

namespace glstatewatch {
namespace {

constexpr std::string_view kPreloadVariable = "LD_PRELOAD=";

bool is_defined_before(const link_map& shim, const char* function) {
  // The first is the executable, which nothing can get ahead of.
  for (const link_map* earlier = shim.l_prev; earlier->l_prev != nullptr; earlier = earlier->l_prev) {
    if (definition_beside(earlier->l_ld, function) != nullptr) return true;
  }
  return false;
}

// Empty if the shim is not in the list, or as far ahead as it can be.
std::string with_shim_ahead(std::string_view list, const std::filesystem::path& shim) {
  std::vector<std::string> entries;
  for (std::size_t at = 0; (at = list.find_first_not_of(": ", at)) != std::string_view::npos;
       at += entries.back().size())
    entries.emplace_back(list.substr(at, list.find_first_of(": ", at) - at));
  const auto own = std::ranges::find_if(entries, [&](const std::string& each) {
    return std::filesystem::path(each).filename() == shim.filename();
  });
  // AddressSanitizer refuses to be second.
  const auto place = std::find_if(
      entries.begin(), own, [](const std::string& each) { return each.find("asan") == std::string::npos; });
  if (own == entries.end() || place == own) return {};
  std::rotate(place, own, own + 1);
  return report::joined(entries, ":");
}

// By the name that it was started with, since that names the process. For a script it is the interpreter.
std::string executable_path() {
  std::error_code ignored;
  const std::string given = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  return std::filesystem::equivalent(given, "/proc/self/exe", ignored)
             ? given
             : std::filesystem::read_symlink("/proc/self/exe", ignored).string();
}

}  // namespace

void restart_ahead_of(std::initializer_list<const char*> functions) {
  const auto& shim = *static_cast<const link_map*>(loaded_at(__ehdr_start).value_or(Loaded{}).handle);
  const char* list = std::getenv("LD_PRELOAD");
  if (list == nullptr ||
      std::ranges::none_of(functions, [&](const char* each) { return is_defined_before(shim, each); }))
    return;
  const std::string reordered = with_shim_ahead(list, shim.l_name);
  std::vector<std::string> words = command_line();
  if (reordered.empty() || words.empty()) return;
  std::string assignment = std::string(kPreloadVariable) + reordered;
  std::vector<char*> variables;
  for (char** entry = environ; *entry != nullptr; ++entry)
    variables.push_back(std::string_view(*entry).starts_with(kPreloadVariable) ? assignment.data() : *entry);
  variables.push_back(nullptr);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  execve(executable_path().c_str(), arguments.data(), variables.data());
}

}  // namespace glstatewatch
