#include "cli/run/work_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "report/json/json.hpp"
#include "report/merge.hpp"
#include "report/report_file.hpp"

namespace glstatewatch::cli {
namespace fs = std::filesystem;
namespace {

report::Report missing_part(const std::string& cause) {
  report::Report part;
  part.gaps.push_back(cause);
  return part;
}

report::Report load_part(const fs::path& file) {
  try {
    return report::load_report(file);
  } catch (const std::runtime_error& error) {
    return missing_part(std::string("A process's report could not be read: ") + error.what() + '.');
  }
}

}  // namespace

WorkFolder::WorkFolder() {
  const char* wanted = std::getenv("TMPDIR");
  const bool usable = wanted != nullptr && *wanted == '/' && std::strpbrk(wanted, " :$%") == nullptr;
  const fs::path parent = usable ? wanted : "/tmp";
  std::string name = parent / "glstatewatch-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot make a temporary folder in " + parent.string());
  }
  path_ = name;
}

WorkFolder::~WorkFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool WorkFolder::has_report_of(pid_t pid) const { return fs::exists(path_ / fmt::format("{}.json", pid)); }

void WorkFolder::announce_stop() const { report::replace_file(path_ / report::kStopNotice, ""); }

report::Report WorkFolder::merged_report() const {
  std::error_code error;
  std::vector<fs::path> files(fs::directory_iterator(path_, error), {});
  if (error)
    return missing_part("The folder for reports, " + path_.string() + ", is gone: " + error.message() + '.');
  // By pid, which is nearly always the order in which the processes started.
  std::sort(files.begin(), files.end(),
            [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  report::Merger merger;
  for (const fs::path& file : files) {
    if (file.extension() == ".json") merger.add(load_part(file));
    if (file.extension() == ".lost") {
      merger.add(missing_part("A process could not write its report in " + path_.parent_path().string() +
                              ". If that disk is full, set TMPDIR to another folder."));
    }
  }
  return std::move(merger).take();
}

}  // namespace glstatewatch::cli
