#include "findings/report_path.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <string_view>

#include "report/text.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

std::string with_suffix(std::string path, int number) {
  return path.insert(path.size() - (path.ends_with(".json") ? 5 : 0), fmt::format(".{}", number));
}

bool is_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

// Whether the report there is of a running process: a parent, a sibling, or this one before an exec.
bool is_in_use(const std::string& path) {
  const int descriptor = is_file(path) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0) return false;
  std::array<char, 256> head{};
  const ssize_t size = read(descriptor, head.data(), head.size());
  close(descriptor);
  std::string_view text(head.data(), size < 0 ? 0 : static_cast<std::size_t>(size));
  const std::size_t digits = text.find_first_of("0123456789", text.find("\"pid\""));
  pid_t pid = 0;
  if (digits != std::string_view::npos) std::from_chars(text.begin() + digits, text.end(), pid);
  return pid > 0 && kill(pid, 0) == 0;
}

}  // namespace

std::string choose_report_path(bool forked) {
  const bool per_process = options().report.find("%p") != std::string::npos;
  std::string path = options().absolute(report::with_pid(options().report));
  if (!per_process) {
    if (!(forked && is_file(path)) && !is_in_use(path)) return path;
    path = with_suffix(path, getpid());
  }
  std::string free = path;
  for (int number = 2; is_file(free); ++number) free = with_suffix(path, number);
  return free;
}

}  // namespace glstatewatch
