// The processes below this one.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace glstatewatch::cli {

struct Descendant {
  pid_t pid = 0;
  std::string name;
  bool has_ended = false;  // But its parent has not waited for it.
};

// Parents come before their children.
std::vector<Descendant> descendants();

}  // namespace glstatewatch::cli
