// Lines of the source files that are at hand.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "report/model.hpp"

namespace glstatewatch::cli {

class SourceLines {
 public:
  explicit SourceLines(std::filesystem::path root) : root_(std::move(root)) {}

  // Printable and without its indentation; empty if the file or the line is not there.
  std::string line_at(const report::Frame& frame);

 private:
  std::filesystem::path root_;
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace glstatewatch::cli
