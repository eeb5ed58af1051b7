// How `run` passes its options to the shim.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace glstatewatch::cli {

// This process's environment, changed to preload the shim and report into `work_folder`.
std::vector<std::string> watched_environment(const Options& options,
                                             const std::filesystem::path& work_folder);

}  // namespace glstatewatch::cli
