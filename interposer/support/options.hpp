// The GLSTATEWATCH_ variables, as they were when the process started.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/parties/rule.hpp"
#include "report/verdict.hpp"

namespace glstatewatch {

enum class Capture : std::uint8_t { automatic, full, touched };

struct Options {
  std::string report = "glstatewatch.%p.json";
  std::string start_folder;  // For relative paths, since games change folder.
  std::vector<std::string> groups;
  std::vector<std::string> libraries;
  std::vector<std::string> functions;
  std::vector<report::PartyRule> party_rules;
  bool automatic = false;
  std::uint64_t frames = 0;
  double timeout = 0;
  bool restore = false;
  bool isolate = false;
  bool prove = false;
  Capture capture = Capture::automatic;
  std::string suppressions;
  report::FailOn fail_on = report::FailOn::error;
  bool fail_on_is_given = false;
  std::optional<int> exit_code;
  std::string log_level = "info";

  // Said only once the process turns out to use GL.
  std::vector<std::string> complaints;

  [[nodiscard]] bool names_code() const { return !libraries.empty() || !functions.empty(); }
  [[nodiscard]] bool selects_code() const { return automatic || names_code(); }
  [[nodiscard]] std::string absolute(const std::string& path) const {
    return path.starts_with('/') ? path : start_folder + "/" + path;
  }
};

const Options& options();

}  // namespace glstatewatch
