// The state that the oracle's calls can change, read with plain getters and with no help from the project.
#pragma once

#include <vector>

#include "gl.hpp"

namespace oracle {

// The host makes this many objects of each type, named from 1, and the calls use as many units and indices.
inline constexpr GLuint kFew = 3;

struct Reading {
  const char* state;
  int index = -1;
  // For the state of each draw buffer or viewport: how many of those there are.
  int siblings = 0;
  const char* object_type = "";
  GLuint object = 0;
  std::vector<double> values{};
};

// Always in the same order. It binds objects to read them, and then binds again what was bound.
std::vector<Reading> read_state();

// A line of JSON for each value that is no longer as it was `before`.
void print_differences(const char* region, int frame, const std::vector<Reading>& before);

}  // namespace oracle
