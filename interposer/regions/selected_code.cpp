#include "regions/selected_code.hpp"

#include <algorithm>
#include <set>

#include "dispatch/lifetime.hpp"
#include "regions/patterns.hpp"
#include "regions/run_stack.hpp"
#include "report/text.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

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

std::string function_name(const StackFrame& frame) {
  const auto symbol = frame.symbol();
  return symbol && symbol->covers ? plain_function_name(symbol->name) : "";
}

bool is_selected(const StackFrame& frame) {
  const Module* module = frame.module;
  if (module == nullptr) return false;
  const std::string function = options().functions.empty() ? "" : function_name(frame);
  const std::scoped_lock lock(patterns_mutex());
  const bool by_library =
      !module->is_executable &&
      seen().libraries.try_all(options().libraries, module->name, [&](const std::string& pattern) {
        return glob_matches(pattern, module->name) ||
               glob_matches(pattern, module->path.substr(module->path.rfind('/') + 1)) ||
               (pattern.find('/') != std::string::npos &&
                glob_matches(pattern.starts_with('/')
                                 ? pattern
                                 : "*/" + pattern.substr(pattern.starts_with("./") ? 2 : 0),
                             module->path));
      });
  const bool by_function =
      !function.empty() &&
      seen().functions.try_all(options().functions, function, [&](const std::string& pattern) {
        return function_matches(pattern, function);
      });
  return by_library || by_function;
}

[[gnu::noinline]] void examine(KnownStack& stack) {
  stack.examined = true;
  for (const StackFrame& frame : stack.frames) {
    if (is_selected(frame)) stack.selected = &frame;
  }
  if (!stack.cut_short) return;
  const Module* module = stack.frames.back().module;
  journal().note("code in " + (module != nullptr ? module->name : "memory outside any module") +
                 " calls GL but has no unwind tables, so --library and --function cannot see what called it");
}

void begin(Call& call, KnownStack& stack) {
  Thread& thread = call.thread;
  if (stack.region == nullptr) {
    const std::string function = function_name(*stack.selected);
    stack.region = region_named(thread, function.empty() ? stack.selected->module->name : function);
  }
  judge_pending_run_at_thread_exit();
  thread.selected_run = begin_run(call, stack.region, Opener::selected_code);
}

void note_unmatched(std::string_view option, const std::vector<std::string>& patterns,
                    const Sightings& sightings, std::string_view what, std::string_view advice) {
  for (const std::string& pattern : patterns) {
    if (sightings.matched.contains(pattern)) continue;
    const std::string nearest = report::joined(nearest_names(pattern, sightings.names), ", ");
    journal().note(std::string(option) + " '" + pattern + "' matched no " + std::string(what) +
                   (nearest.empty() ? "" : "; the nearest are " + nearest) + std::string(advice));
  }
}

}  // namespace

std::mutex& patterns_mutex() {
  static constinit std::mutex mutex;
  return mutex;
}

void follow_selected_code(Call& call) {
  Thread& thread = call.thread;
  KnownStack& stack = call.stack();
  if (!stack.examined) examine(stack);
  if (stack.selected != nullptr) {
    // A context that only the SDK ever uses is its own.
    const bool may_begin =
        thread.context && thread.context->used_by_host && call.behaviour.role != Role::region_end;
    if (thread.selected_run == nullptr && may_begin) begin(call, stack);
    if (thread.selected_run != nullptr) thread.selected_run->entered_by = stack.selected->entered_by;
    return;
  }
  thread.host_calls->add(stack);
  if (const Run* run = thread.selected_run) {
    // A tail call returns straight to the host, through the slot by which the SDK was entered.
    if (stack.links.front() == run->entered_by) return;
    // A marker that the SDK left open holds the run open.
    if (thread.runs[thread.depth - 1].get() == run) end_run(thread, *run);
  }
  if (thread.context && call.behaviour.is_gl) thread.context->used_by_host = thread.host_made_current = true;
}

bool note_group(const std::string& label) {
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
