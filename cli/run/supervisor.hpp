// Starts the program and waits for it, and for the children that it leaves using GL.
#pragma once

#include <sys/types.h>

#include <set>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "cli/run/process_tree.hpp"
#include "cli/run/work_folder.hpp"

namespace glstatewatch::cli {

struct Outcome {
  report::Ending ending;
  std::set<pid_t> stopped;            // By --timeout.
  std::vector<Descendant> abandoned;  // Still running, without having used GL.
};

// Throws if the program cannot be started.
Outcome supervise(const RunOptions& options, const std::vector<std::string>& environment,
                  const WorkFolder& folder);

}  // namespace glstatewatch::cli
