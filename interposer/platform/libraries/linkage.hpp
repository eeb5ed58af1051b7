// Which libraries each loaded file was linked against.
#pragma once

#include <string>
#include <vector>

namespace glstatewatch {

struct LinkedFile {
  std::string loader_name;  // Empty for the executable.
  std::string soname;
  std::vector<std::string> needed;
};

std::vector<LinkedFile> linked_files();

}  // namespace glstatewatch
