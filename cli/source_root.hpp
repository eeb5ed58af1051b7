// The folder that source paths are relative to.
#pragma once

#include <filesystem>

#include "cli/options.hpp"

namespace glstatewatch::cli {

// --source-root, else the enclosing git checkout, else the current folder.
std::filesystem::path source_root_for(const Options& options);

}  // namespace glstatewatch::cli
