// `gl_error`: a run raised an error and left it pending.
#pragma once

#include "runs/events.hpp"
#include "token_names.hpp"

namespace glstatewatch {

struct PendingErrors {
  // Checking after each call is slow, so a region pays for it only until its error has a culprit.
  struct OfRegion {
    bool seeks_blame = false;
    FindingCounter* finding = nullptr;
  };

  static void on(const RunBegan& event) {
    const auto* region = event.run.region->attachments.find<OfRegion>();
    if (region != nullptr && region->seeks_blame) event.run.checks_each_call = true;
  }

  static void on(const RunEnded& event) {
    const Run& run = event.run;
    if (run.error == GL_NO_ERROR) return;
    auto& region = data_of<OfRegion>(*run.region);
    if (region.finding != nullptr && (region.seeks_blame || !run.error_call)) {
      if (run.error_call) journal().add_blame(*region.finding, run.error_call->describe());
      region.finding->count.add();
    } else {
      const FindingKey key{
          .region = run.region, .setter = run.error_call.caller(), .kind = report::Kind::gl_error};
      region.finding = &event.thread.ledger->count(key, [&](report::Finding& finding) {
        finding.state = "GL_ERROR";
        finding.before = {std::string("GL_NO_ERROR")};
        finding.after = {table::token_name(run.error)};
        if (run.error_call) finding.set_by = run.error_call->describe();
      });
      region.seeks_blame = true;
    }
    if (run.checks_each_call) region.seeks_blame = false;
  }
};

}  // namespace glstatewatch
