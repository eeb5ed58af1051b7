// `context`: a run left another context or surface current, or none.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "runs/events.hpp"

namespace glstatewatch {

struct LeftCurrent {
  struct Part {
    const char* hint;
    Handle Current::* handle;
  };

  static constexpr std::array<Part, 3> kParts = {
      {{"the handles are of contexts", &Current::context},
       {"the context is the same; the handles are of draw surfaces", &Current::draw},
       {"the context is the same; the handles are of read surfaces", &Current::read}}};

  static void on(const RunEnded& event) {
    const Run& run = event.run;
    if (!run.switched()) return;
    const FindingKey key{
        .region = run.region, .setter = run.last_switch.caller(), .kind = report::Kind::context};
    event.thread.ledger->count(key, [&](report::Finding& finding) {
      const Part& part = *std::ranges::find_if(
          kParts, [&](const Part& each) { return run.began_on.*each.handle != run.left_on.*each.handle; });
      finding.hint = part.hint;
      finding.before = {fmt::format("{:#x}", run.began_on.*part.handle)};
      finding.after = {fmt::format("{:#x}", run.left_on.*part.handle)};
      finding.set_by = run.last_switch->describe();
      finding.restored = run.switched_back;
    });
  }
};

}  // namespace glstatewatch
