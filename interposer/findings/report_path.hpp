#pragma once

#include <string>

namespace glstatewatch {

// The file for this process's report, which is never one that holds another process's of this run.
std::string choose_report_path(bool forked);

}  // namespace glstatewatch
