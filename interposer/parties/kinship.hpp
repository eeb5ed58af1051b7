// Which libraries are one family, from their names and from what they were linked against.
#pragma once

#include <string>

#include "process/modules.hpp"

namespace glstatewatch::parties {

// Whether `user` was linked against `used`.
bool needs(const Module& user, const Module& used);

struct Family {
  std::string founder;  // The loader's name for the member that needs no other.
  std::string name;     // "libosg*", or the library's own name if it has no kin.
};

// Kin are libraries whose names begin alike, and of which one needs the other.
Family family_of(const Module& library);

}  // namespace glstatewatch::parties
