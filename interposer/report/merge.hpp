// Several processes' reports as one.
#pragma once

#include <vector>

#include "report/model.hpp"

namespace glstatewatch::report {

// Adds up counts; the first occurrence of a finding gives its values. Takes linear time.
// Past kMaxRegions or kMaxFindings the result is truncated, with a note.
Report merge(std::vector<Report> parts);

}  // namespace glstatewatch::report
