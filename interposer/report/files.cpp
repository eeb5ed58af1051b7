#include "report/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <stdexcept>

#include "report/limits.hpp"

namespace glstatewatch::report {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags)
      : number_(open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0666)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor(Descriptor&&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

  [[nodiscard]] std::optional<FileIdentity> identity() const {
    struct stat status{};
    if (fstat(number_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec};
  }

  [[nodiscard]] std::error_code write_all(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t count = write(number_, text.data(), text.size());
      if (count < 0 && errno != EINTR) return last_error();
      if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
    }
    return {};
  }

 private:
  int number_;
};

// A write past `ulimit -f` would kill the watched program with SIGXFSZ.
bool within_size_limit(std::size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

// The regular file, present or not, that `path` stands for. Empty for anything else.
std::string replaceable_file(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode)) return path;
  std::array<char, PATH_MAX> target{};
  const bool regular = realpath(path.c_str(), target.data()) != nullptr &&
                       stat(target.data(), &status) == 0 && S_ISREG(status.st_mode);
  return regular ? target.data() : "";
}

Written write_in_place(const std::string& path, std::string_view text) {
  // O_NONBLOCK only for opening: a pipe that nobody reads is then an error and not a hang.
  const Descriptor file(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK);
  if (!file.is_open() || fcntl(file.number(), F_SETFL, 0) != 0) return {last_error(), {}};
  return {file.write_all(text), {}};
}

// The pid alone is not unique where containers share a folder.
std::string temporary_name_beside(const std::string& path) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return fmt::format("{}.{}-{}.tmp", path, getpid(), now.tv_nsec);
}

}  // namespace

std::string read_file(const std::string& path) {
  const Descriptor file(path, O_RDONLY);
  if (!file.is_open()) throw std::runtime_error(last_error().message());
  const auto require_within_limit = [](std::size_t size) {
    if (size <= kMaxFileBytes) return;
    throw std::runtime_error(fmt::format("larger than the limit of {} MiB", kMaxFileBytes >> 20U));
  };
  require_within_limit(static_cast<std::size_t>(file.identity().value_or(FileIdentity{}).size));
  std::string text;
  std::string block(std::size_t{1} << 16U, '\0');
  while (const ssize_t count = read(file.number(), block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw std::runtime_error(last_error().message());
    require_within_limit(text.size() + static_cast<std::size_t>(count));
    text.append(block, 0, static_cast<std::size_t>(count));
  }
  return text;
}

Written replace_file(const std::string& path, std::string_view text) {
  if (!within_size_limit(text.size())) return {std::make_error_code(std::errc::file_too_large), {}};
  const std::string target = replaceable_file(path);
  if (target.empty()) return write_in_place(path, text);

  const std::string temporary = temporary_name_beside(target);
  const Descriptor file(temporary, O_WRONLY | O_CREAT | O_EXCL);
  if (!file.is_open()) return {last_error(), {}};
  std::error_code error = file.write_all(text);
  if (!error && std::rename(temporary.c_str(), target.c_str()) != 0) error = last_error();
  if (!error) return {{}, file.identity()};
  unlink(temporary.c_str());
  return {error, {}};
}

std::optional<FileIdentity> overwrite_part(const std::string& path, const FileIdentity& expected,
                                           std::size_t offset, std::string_view text) {
  const Descriptor file(path, O_WRONLY | O_NONBLOCK);
  if (file.identity() != expected || !within_size_limit(offset + text.size())) return std::nullopt;
  const ssize_t count = pwrite(file.number(), text.data(), text.size(), static_cast<off_t>(offset));
  return count == static_cast<ssize_t>(text.size()) ? file.identity() : std::nullopt;
}

}  // namespace glstatewatch::report
