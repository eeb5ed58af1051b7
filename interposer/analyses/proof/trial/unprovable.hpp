#pragma once

#include <stdexcept>

#include "driver.hpp"

namespace glstatewatch::proof {

// Ends a trial that would be unsafe or meaningless. The message is the reason in the report.
struct Unprovable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The value is a binding that the call cannot do without.
struct Indispensable : Unprovable {
  Indispensable() : Unprovable("without this binding the call would be an error") {}
};

// Takes the errors raised since the last time. The program's own were set aside before.
inline bool rejected(const glstate::table::Driver& driver) {
  constexpr int kMostErrors = 8;
  int errors = 0;
  while (errors < kMostErrors && driver.gl.GetError() != GL_NO_ERROR) ++errors;
  return errors != 0;
}

}  // namespace glstatewatch::proof
