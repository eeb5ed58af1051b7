// The private folder in which the watched processes leave their reports.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "report/model.hpp"

namespace glstatewatch::cli {

class WorkFolder {
 public:
  WorkFolder();
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder();

  // Holds no character that is special in LD_PRELOAD or GLSTATEWATCH_REPORT.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] bool has_report_of(pid_t pid) const;

  // Tells the shims that the exits to come are not the programs' own.
  void announce_stop() const;

  // Has a gap if a process's report is lost or unreadable.
  [[nodiscard]] report::Report merged_report() const;

 private:
  std::filesystem::path path_;
};

}  // namespace glstatewatch::cli
