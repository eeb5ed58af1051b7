#include "cli/source_root.hpp"

namespace glstatewatch::cli {
namespace fs = std::filesystem;

fs::path source_root_for(const Options& options) {
  if (!options.source_root.empty()) return fs::absolute(options.source_root).lexically_normal();
  std::error_code ignored;
  fs::path here = fs::current_path(ignored);
  for (fs::path folder = here; folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git", ignored)) return folder;
  }
  return here;
}

}  // namespace glstatewatch::cli
