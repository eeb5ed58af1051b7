#include "cli/format/source_lines.hpp"

#include <algorithm>
#include <fstream>

#include "report/text.hpp"

namespace glstatewatch::cli {
namespace {

constexpr std::uintmax_t kMaxSourceBytes = std::uintmax_t{64} << 20U;
constexpr std::size_t kMaxLineBytes = 160;

std::vector<std::string> lines_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size == 0 || size > kMaxSourceBytes) return {};
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

}  // namespace

std::string SourceLines::line_at(const report::Frame& frame) {
  if (frame.line <= 0) return {};
  const auto [file, is_new] = files_.try_emplace(frame.file);
  if (is_new) file->second = lines_of(root_ / frame.file);
  if (std::cmp_greater(frame.line, file->second.size())) return {};
  std::string line = file->second[frame.line - 1];
  std::replace(line.begin(), line.end(), '\t', ' ');
  line.erase(line.find_last_not_of(" \r") + 1);
  line.erase(0, line.find_first_not_of(' '));
  return report::printable(line.substr(0, kMaxLineBytes)) + (line.size() > kMaxLineBytes ? "..." : "");
}

}  // namespace glstatewatch::cli
