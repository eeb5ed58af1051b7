#include "cli/run/process_tree.hpp"

#include <unistd.h>

#include <filesystem>
#include <map>
#include <sstream>
#include <stdexcept>

#include "report/files.hpp"

namespace glstatewatch::cli {
namespace {

// "PID (NAME) STATE PARENT ...", or nothing if the process has just gone.
std::string status_line(const std::filesystem::path& folder) {
  try {
    return report::read_file(folder / "stat");
  } catch (const std::runtime_error&) {
    return {};
  }
}

// The first thread stays listed until the last has gone.
bool has_other_threads(const std::filesystem::path& folder) {
  std::error_code ignored;
  const std::vector<std::filesystem::path> threads(
      std::filesystem::directory_iterator(folder / "task", ignored), {});
  return threads.size() > 1;
}

std::multimap<pid_t, Descendant> processes_by_parent() {
  std::multimap<pid_t, Descendant> processes;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::string pid = entry.path().filename();
    if (pid.find_first_not_of("0123456789") != std::string::npos) continue;
    const std::string line = status_line(entry.path());
    const std::size_t name_end = line.rfind(')');
    if (name_end == std::string::npos) continue;
    const std::size_t name_begin = line.find('(') + 1;
    char state = 0;
    pid_t parent = 0;
    std::istringstream(line.substr(name_end + 1)) >> state >> parent;
    processes.emplace(parent, Descendant{std::stoi(pid), line.substr(name_begin, name_end - name_begin),
                                         state == 'Z' && !has_other_threads(entry.path())});
  }
  return processes;
}

}  // namespace

std::vector<Descendant> descendants() {
  std::multimap<pid_t, Descendant> processes = processes_by_parent();
  std::vector<Descendant> found;
  const auto add_children_of = [&](pid_t parent) {
    while (auto child = processes.extract(parent)) found.push_back(child.mapped());
  };
  add_children_of(getpid());
  std::size_t visited = 0;
  while (visited < found.size()) add_children_of(found[visited++].pid);
  return found;
}

}  // namespace glstatewatch::cli
