#pragma once

#include <string>
#include <utility>

#include "report/model.hpp"

namespace glstatewatch::report {

inline Call call_from(std::string module) {
  Call call{"glEnable(GL_BLEND)", {Frame{}}};
  call.stack.front().module = std::move(module);
  call.stack.front().offset = 0x1267;
  return call;
}

inline Finding leak(std::string region = "overlay", std::string state = "GL_BLEND") {
  Finding finding;
  finding.region = std::move(region);
  finding.state = std::move(state);
  finding.before = {false};
  finding.after = {true};
  finding.count = 1;
  finding.set_by = call_from("liboverlay.so");
  return finding;
}

inline Report report_of(std::vector<Finding> findings) {
  Report report;
  report.regions = {{"overlay", 1, 0}};
  report.findings = std::move(findings);
  return report;
}

}  // namespace glstatewatch::report
