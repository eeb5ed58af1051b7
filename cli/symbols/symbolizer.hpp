// Turns the addresses in a report into functions and source lines.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "cli/options.hpp"
#include "cli/symbols/debug_info.hpp"
#include "report/model.hpp"

namespace glstatewatch::cli {

class Symbolizer {
 public:
  explicit Symbolizer(const Options& options);

  // Leaves alone frames that have a function already, and those whose file has been rebuilt: by its
  // build id or, if it has none, by being newer than `recorded_at`.
  void annotate(report::Report& report, std::filesystem::file_time_type recorded_at);

 private:
  std::vector<report::Frame> expand(const report::Frame& frame, std::filesystem::file_time_type recorded_at);

  std::filesystem::path source_root_;
  std::map<std::string, DebugInfo> modules_;
  std::set<std::string> notes_;
};

}  // namespace glstatewatch::cli
