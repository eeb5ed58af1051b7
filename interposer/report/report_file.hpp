// A process's report on disk: valid JSON at every moment, whenever the process dies.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "report/files.hpp"
#include "report/model.hpp"

namespace glstatewatch::report {

// `glstatewatch run` puts this file beside the reports before it stops a program, which may then exit
// cleanly.
inline constexpr const char* kStopNotice = "glstatewatch.stop";

// Keeps no descriptor open between calls, since the watched program may close any. Not thread-safe.
class ReportFile {
 public:
  explicit ReportFile(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] const std::string& path() const { return path_; }

  // Replaces the file in one step. With `leave_room`, blank space in proportion to its size follows
  // the last finding, for `append`.
  std::error_code rewrite(const Report& report, bool leave_room);

  // Adds a finding in constant time. False when it does not fit: then rewrite.
  bool append(const Finding& finding);

  // Sets "truncated" in place, which needs no free disk space.
  void mark_truncated();

 private:
  std::string path_;
  std::optional<FileIdentity> written_;  // The file as the last write left it.
  std::size_t room_begin_ = 0;
  std::size_t room_end_ = 0;
  bool has_findings_ = false;
};

}  // namespace glstatewatch::report
