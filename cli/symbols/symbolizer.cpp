#include "cli/symbols/symbolizer.hpp"

#include <cstdlib>
#include <utility>

namespace glstatewatch::cli {

Symbolizer::Symbolizer(bool use_debuginfod) {
  // libdw goes to the network whenever this is set, and distributions set it for everyone.
  if (!use_debuginfod) unsetenv("DEBUGINFOD_URLS");
}

std::vector<report::Frame> Symbolizer::expand(const report::Frame& frame,
                                              std::filesystem::file_time_type recorded_at) {
  if (frame.path.empty() || !frame.function.empty() || !frame.file.empty()) return {frame};
  DebugInfo& module = modules_.try_emplace(frame.path, frame.path).first->second;
  if (!module.is_readable()) return {frame};
  if (module.build_id() != frame.build_id ||
      (frame.build_id.empty() && std::filesystem::last_write_time(frame.path) > recorded_at)) {
    rebuilt_.insert(frame.path);
    return {frame};
  }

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
  for (report::Finding& finding : report.findings) {
    annotate_call(finding.set_by);
    annotate_call(finding.used_by);
  }
  for (const std::string& path : std::exchange(rebuilt_, {})) {
    report.notes.push_back(path + " has been rebuilt since it was watched, so its source lines are unknown.");
  }
}

}  // namespace glstatewatch::cli
