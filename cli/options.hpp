// What the command line asked for.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "report/verdict.hpp"

namespace glstatewatch::cli {

struct RunOptions {
  std::vector<std::string> command;
  std::string report = "glstatewatch.json";
  std::vector<std::string> groups;
  std::vector<std::string> libraries;
  std::vector<std::string> functions;
  std::vector<std::string> party_rules;
  std::string capture;
  std::uint64_t frames = 0;    // 0: no limit.
  double timeout_seconds = 0;  // 0: no limit.
  double linger_seconds = 5;
  bool automatic = false;
  bool restore = false;
  bool isolate = false;
  bool prove = false;
};

struct Options {
  RunOptions run;
  std::vector<std::string> reports;
  std::string format = "text";
  std::string suppressions;
  std::optional<report::FailOn> fail_on;
  std::filesystem::path source_root;  // Empty: the enclosing git checkout, else the current folder.
  bool verbose = false;
  bool debuginfod = false;
  bool only_visible = false;

  // `automatic` says that --auto chooses, or chose, the regions.
  [[nodiscard]] report::FailOn policy(bool automatic) const {
    return fail_on.value_or(automatic ? report::FailOn::visible : report::FailOn::error);
  }
};

}  // namespace glstatewatch::cli
