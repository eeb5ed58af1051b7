// Several processes' reports as one.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/model.hpp"

namespace glstatewatch::report {

// Adds up counts; the first occurrence of a finding gives its values, and the first failure the ending.
// Takes linear time, and holds only the result. Past kMaxRegions or kMaxFindings that is truncated, with a
// note.
class Merger {
 public:
  void add(Report part);
  Report take() &&;

 private:
  using Positions = std::unordered_map<std::string, std::size_t>;

  Report whole_;
  Positions callers_, regions_, findings_, gaps_, notes_, libraries_, functions_, groups_, parties_;
  bool regions_dropped_ = false;
  bool findings_dropped_ = false;
};

Report merge(std::vector<Report> parts);

}  // namespace glstatewatch::report
