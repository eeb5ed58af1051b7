// A target's contents in memory: comparing them, and making small pictures of them.
#pragma once

#include <cstdint>
#include <vector>

#include "analyses/proof/trial/target.hpp"
#include "report/model.hpp"

namespace glstatewatch::proof {

struct Picture {
  std::vector<std::vector<std::uint8_t>> planes;  // As the target's. Empty for one that cannot be read.
  bool raised_error = false;
  bool incomplete = false;  // The call may have written a plane that cannot be read.
};

// Counts the pixels that differ in any plane, and makes the images if there are some.
report::Proof compare(const Target& target, const Picture& drawn, const Picture& expected);

}  // namespace glstatewatch::proof
