#include "cli/symbols/symbolizer.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <new>
#include <utility>

#include "cli/source_root.hpp"

namespace glstatewatch::cli {
namespace {

// Each holds descriptors and memory, and a program may have loaded thousands of plugins.
constexpr std::size_t kMaxOpenModules = 128;

// Out of memory, libdw says so and calls exit(1), which would read as a failed check.
bool inside_libdw = false;

void correct_exit_status() {
  if (inside_libdw) _exit(static_cast<int>(report::Verdict::none));
}

}  // namespace

Symbolizer::Symbolizer(const Options& options) : source_root_(source_root_for(options)) {
  // libdw goes to the network whenever this is set, and distributions set it for everyone.
  if (!options.debuginfod) unsetenv("DEBUGINFOD_URLS");
  std::atexit(correct_exit_status);
}

std::vector<report::Frame> Symbolizer::expand(const report::Frame& frame,
                                              std::filesystem::file_time_type recorded_at) {
  if (frame.path.empty() || !frame.function.empty() || !frame.file.empty()) return {frame};
  if (modules_.size() >= kMaxOpenModules && !modules_.contains(frame.path)) modules_.clear();
  errno = 0;
  DebugInfo& module = modules_.try_emplace(frame.path, frame.path, source_root_).first->second;
  // To libelf, a file that does not fit into memory is one that it cannot read.
  const bool usable = module.is_readable() && module.problem().empty() && module.build_id() == frame.build_id;
  if (!usable && errno == ENOMEM) throw std::bad_alloc();
  if (!module.is_readable()) return {frame};
  if (module.build_id() != frame.build_id ||
      (frame.build_id.empty() && std::filesystem::last_write_time(frame.path) > recorded_at)) {
    notes_.insert(frame.path + " has been rebuilt since it was watched, so its source lines are unknown.");
    return {frame};
  }
  if (!module.problem().empty())
    notes_.insert(frame.path + " has no source lines: " + module.problem() + '.');

  // A return address can belong to the line after the call.
  const std::vector<SourcePlace>& places = module.places_at(frame.offset - (frame.tail_call ? 0 : 1));
  if (places.empty()) return {frame};
  std::vector<report::Frame> frames;
  for (const SourcePlace& place : places) {
    const bool inlined = &place != &places.back();
    if (inlined && frame.tail_call)
      continue;  // Code that happens to open the function did not make the call.
    report::Frame& added = frames.emplace_back(frame);
    added.function = place.function;
    added.file = place.file;
    added.line = std::max(place.line, 0);
    added.inlined = inlined;
  }
  return frames;
}

void Symbolizer::annotate(report::Report& report, std::filesystem::file_time_type recorded_at) {
  const auto annotate_call = [&](std::optional<report::Call>& call) {
    if (!call) return;
    for (const report::Frame& frame : std::exchange(call->stack, {})) {
      for (report::Frame& expanded : expand(frame, recorded_at)) call->stack.push_back(std::move(expanded));
    }
  };
  inside_libdw = true;
  for (report::Finding& finding : report.findings) {
    annotate_call(finding.set_by);
    annotate_call(finding.used_by);
    if (finding.proof) annotate_call(finding.proof->call);
  }
  inside_libdw = false;
  report.notes.insert(report.notes.end(), notes_.begin(), notes_.end());
  notes_.clear();
}

}  // namespace glstatewatch::cli
