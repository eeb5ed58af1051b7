// Whole files in and out, without streams, which would bring a locale into the watched program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace glstatewatch::report {

// Throws std::runtime_error with the cause, also past kMaxFileBytes.
std::string read_file(const std::string& path);

// Tells one version of a regular file from another.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified_seconds = 0;
  std::int64_t modified_nanoseconds = 0;

  bool operator==(const FileIdentity&) const = default;
};

struct Written {
  std::error_code error;
  std::optional<FileIdentity> identity;  // Empty after an error, and for a device or a pipe.
};

// Readers see the old text or the new, never a mix. A device or a pipe is written to, not replaced.
Written replace_file(const std::string& path, std::string_view text);

// Writes over part of a file with one system call, unless the file is no longer `expected`.
// Returns what it is afterwards, or nothing if it was not written.
std::optional<FileIdentity> overwrite_part(const std::string& path, const FileIdentity& expected,
                                           std::size_t offset, std::string_view text);

}  // namespace glstatewatch::report
