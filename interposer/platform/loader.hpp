// What the dynamic loader has mapped.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/link.hpp"

namespace glstatewatch {

// Valid until the file is unloaded.
struct Loaded {
  const void* handle;
  std::uintptr_t bias;
  const char* name;  // As it was found; empty for the executable.
};

// From glibc 2.35 on it is quick, and takes no lock.
std::optional<Loaded> loaded_at(const void* address);

// What `loaded_at` does on an older one: it searches all modules, under the loader's lock.
std::optional<Loaded> search_loaded(const void* address);

struct Segment {
  std::uintptr_t start;
  std::uintptr_t end;
  bool code;
  bool constant;  // Written by the loader alone.
};

struct Image {
  // Whether one segment, which has `quality` if that is given, holds all of the bytes.
  [[nodiscard]] bool holds(std::uintptr_t start, std::size_t size, bool Segment::* quality = nullptr) const;

  std::uintptr_t bias = 0;
  std::string loader_name;
  std::string path;  // With links resolved.
  std::string build_id;
  std::vector<Segment> segments;
};

Image image_of(const Loaded& loaded);

std::vector<std::string> loader_names_of_libraries();

}  // namespace glstatewatch
