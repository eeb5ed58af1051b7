#include "cli/run/preload_obstacle.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

// The linker names this program's own header so.
extern "C" __attribute__((visibility("hidden"))) const Elf64_Ehdr __ehdr_start;

namespace glstatewatch::cli {
namespace {

std::string file_of(const std::string& program) {
  const char* search_path = std::getenv("PATH");
  if (program.find('/') != std::string::npos || search_path == nullptr) return program;
  std::istringstream folders(search_path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path file = std::filesystem::path(folder) / program;
    if (access(file.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(file)) return file;
  }
  return program;
}

const char* obstacle_in_format(Elf* elf) {
  GElf_Ehdr header{};
  if (gelf_getehdr(elf, &header) == nullptr) return nullptr;
  if (gelf_getclass(elf) == ELFCLASS32) return "is a 32-bit program, and the shim is 64-bit";
  if (header.e_machine != __ehdr_start.e_machine) return "is a program for another CPU than the shim's";
  for (int position = 0; position < header.e_phnum; ++position) {
    GElf_Phdr segment{};
    if (gelf_getphdr(elf, position, &segment) != nullptr && segment.p_type == PT_INTERP) return nullptr;
  }
  return "is statically linked, so it ignores LD_PRELOAD";
}

const char* obstacle_in_privileges(const std::string& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return nullptr;
  if ((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid())
    return "is setuid, so it ignores LD_PRELOAD";
  if ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid())
    return "is setgid, so it ignores LD_PRELOAD";
  const bool gains_capabilities =
      getuid() != 0 && getxattr(file.c_str(), "security.capability", nullptr, 0) > 0;
  return gains_capabilities ? "has file capabilities, so it ignores LD_PRELOAD" : nullptr;
}

const char* obstacle_in(const std::string& file) {
  elf_version(EV_CURRENT);
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  Elf* elf = elf_begin(descriptor, ELF_C_READ, nullptr);
  const char* obstacle = obstacle_in_format(elf);
  elf_end(elf);
  if (descriptor >= 0) close(descriptor);
  return obstacle != nullptr ? obstacle : obstacle_in_privileges(file);
}

}  // namespace

std::string explain_missing_shim(const std::string& program) {
  if (const char* obstacle = obstacle_in(file_of(program))) {
    return "The shim was never loaded: " + program + ' ' + obstacle + '.';
  }
  return "If " + program +
         " did draw with GL, the shim missed it: a launcher may have reset LD_PRELOAD, or started a program "
         "that cannot take it.";
}

}  // namespace glstatewatch::cli
