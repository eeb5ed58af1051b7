#pragma once

#include <array>
#include <string>

#include "access.hpp"
#include "contexts/object_types.hpp"

namespace glstatewatch {

// What glObjectLabel gave the object, if anything.
inline std::string label_of(const table::Driver& driver, ObjectType type, std::uint64_t name) {
  const GLenum identifier = facts_of(type).label_identifier;
  const bool has_labels =
      driver.gl.GetObjectLabel != nullptr && (identifier != 0 || type == ObjectType::sync);
  if (!has_labels || name == 0 || !exists(driver, type, name)) return {};
  std::array<char, 1024> label{};
  if (type == ObjectType::sync) {
    driver.gl.GetObjectPtrLabel(reinterpret_cast<const void*>(name), label.size(), nullptr, label.data());
  } else {
    driver.gl.GetObjectLabel(identifier, static_cast<GLuint>(name), label.size(), nullptr, label.data());
  }
  return label.data();
}

}  // namespace glstatewatch
