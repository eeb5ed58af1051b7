#include "process/patterns.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "report/text.hpp"

namespace glstatewatch {
namespace {

void erase_all(std::string& text, std::string_view from, char to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos;) {
    text.erase(at, std::min(text.find(to, at), text.size() - 1) + 1 - at);
  }
}

std::string without_template_arguments(std::string_view name) {
  std::string plain;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '<' && !plain.ends_with("operator") && !plain.ends_with("operator<")) ++depth;
    if (depth == 0) plain += letter;
    if (letter == '>' && depth > 0) --depth;
  }
  return plain;
}

bool matches_with_any_scope(const std::string& pattern, const std::string& name) {
  return report::glob_matches(pattern, name) || report::glob_matches("*::" + pattern, name);
}

// How many edits make the pattern a part of the name.
std::size_t distance(std::string_view pattern, std::string_view name) {
  std::vector<std::size_t> costs(pattern.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  std::size_t best = costs.back();
  for (const char letter : name) {
    std::size_t diagonal = 0;
    for (std::size_t i = 1; i <= pattern.size(); ++i) {
      const bool same = (pattern[i - 1] | ' ') == (letter | ' ') || pattern[i - 1] == '*';
      diagonal =
          std::exchange(costs[i], std::min({diagonal + (same ? 0 : 1), costs[i] + 1, costs[i - 1] + 1}));
    }
    best = std::min(best, costs.back());
  }
  return best;
}

}  // namespace

std::string plain_function_name(std::string_view demangled) {
  std::string name(report::without_parameters(demangled));
  erase_all(name, "[abi:", ']');
  for (std::size_t at = 0; (at = name.find("(anonymous namespace)::")) != std::string::npos;)
    name.erase(at, 23);
  // A template's name begins with its return type.
  int depth = 0;
  for (std::size_t at = name.ends_with('>') ? name.size() : 0; at-- > 0;) {
    depth += name[at] == '>' || name[at] == ')' ? 1 : name[at] == '<' || name[at] == '(' ? -1 : 0;
    if (name[at] == ' ' && depth == 0) return name.substr(at + 1);
  }
  return name;
}

std::string function_name(const StackFrame& frame) {
  const auto symbol = frame.symbol();
  return symbol && symbol->covers ? plain_function_name(symbol->name) : "";
}

bool library_matches(const std::string& pattern, const Module& module) {
  if (report::glob_matches(pattern, module.name) ||
      report::glob_matches(pattern, module.path.substr(module.path.rfind('/') + 1)))
    return true;
  if (pattern.find('/') == std::string::npos) return false;
  return report::glob_matches(
      pattern.starts_with('/') ? pattern : "*/" + pattern.substr(pattern.starts_with("./") ? 2 : 0),
      module.path);
}

bool function_matches(const std::string& pattern, const std::string& plain_name) {
  const std::string wanted = pattern.ends_with("operator()") ? pattern : plain_function_name(pattern);
  // Otherwise "nvg*" would match whatever has such a type among its template arguments.
  const bool names_arguments = wanted.find('<') != std::string::npos;
  return matches_with_any_scope(wanted,
                                names_arguments ? plain_name : without_template_arguments(plain_name));
}

std::vector<std::string> nearest_names(std::string_view pattern, const std::set<std::string>& names) {
  constexpr std::size_t kFew = 3;
  std::vector<std::pair<std::size_t, std::string>> ranked;
  ranked.reserve(names.size());
  for (const std::string& name : names) ranked.emplace_back(distance(pattern, name), name);
  std::ranges::sort(ranked);
  std::vector<std::string> nearest;
  for (std::size_t i = 0; i < std::min(kFew, ranked.size()); ++i) nearest.push_back(ranked[i].second);
  return nearest;
}

}  // namespace glstatewatch
