#include "regions/selection.hpp"

#include <fmt/core.h>

#include <set>

#include "findings/journal.hpp"
#include "process/patterns.hpp"
#include "report/text.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

using report::glob_matches;

// What the patterns of one option were tried on.
struct Sightings {
  std::set<std::string> matched;
  std::set<std::string> names;

  template <class Matches>
  bool try_all(const std::vector<std::string>& patterns, const std::string& name, Matches matches) {
    constexpr std::size_t kMostNames = 10'000;
    if (names.size() < kMostNames) names.insert(name);
    bool any = false;
    for (const std::string& pattern : patterns) {
      if (!matches(pattern)) continue;
      matched.insert(pattern);
      any = true;
    }
    return any;
  }
};

struct Seen {
  Sightings libraries;
  Sightings functions;
  Sightings groups;
};

Seen& seen() {
  static Seen& all = *new Seen;
  return all;
}

void note_unmatched(std::string_view option, const std::vector<std::string>& patterns,
                    const Sightings& sightings, std::string_view what, std::string_view advice) {
  for (const std::string& pattern : patterns) {
    if (sightings.matched.contains(pattern)) continue;
    const std::string nearest = report::joined(nearest_names(pattern, sightings.names), ", ");
    journal().note(fmt::format("{} '{}' matched no {}{}{}", option, pattern, what,
                               nearest.empty() ? "" : "; the nearest are " + nearest, advice));
  }
}

}  // namespace

Mutex& patterns_mutex() {
  static constinit Mutex mutex;
  return mutex;
}

bool is_selected(const StackFrame& frame) {
  const Module* module = frame.module;
  if (module == nullptr) return false;
  const std::string function = options().functions.empty() ? "" : function_name(frame);
  const std::scoped_lock lock(patterns_mutex());
  const bool by_library =
      !module->is_executable &&
      seen().libraries.try_all(options().libraries, module->name,
                               [&](const std::string& pattern) { return library_matches(pattern, *module); });
  const bool by_function =
      !function.empty() &&
      seen().functions.try_all(options().functions, function, [&](const std::string& pattern) {
        return function_matches(pattern, function);
      });
  return by_library || by_function;
}

bool is_selected_group(const std::string& label) {
  const std::scoped_lock lock(patterns_mutex());
  return seen().groups.try_all(options().groups, label,
                               [&](const std::string& pattern) { return glob_matches(pattern, label); });
}

void note_unmatched_patterns() {
  Seen all;
  {
    const std::scoped_lock lock(patterns_mutex());
    all = seen();
  }
  for (std::string& name : names_of_loaded_libraries()) all.libraries.names.insert(std::move(name));
  note_unmatched("--library", options().libraries, all.libraries, "library that called GL", "");
  note_unmatched("--function", options().functions, all.functions, "function that called GL",
                 ". A function that is inlined or stripped cannot be found");
  note_unmatched("--group", options().groups, all.groups, "debug group", "");
}

}  // namespace glstatewatch
