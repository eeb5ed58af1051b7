// `unbalanced`: an end with no begin, or a region that is open when its thread ends.
#pragma once

#include "findings/upkeep.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct Unbalanced {
  static void on(const StrayEnd& event) {
    Call& call = event.call;
    call.thread.ledger->count({.setter = call.stack().caller(), .kind = report::Kind::unbalanced},
                              [&](report::Finding& finding) {
                                finding.region = "(no region)";
                                finding.set_by = call.record()->describe();
                                finding.hint = "this end marker has no begin marker before it on its thread";
                              });
    keep_report_fresh();
  }

  static void on(const ThreadEnding& event) {
    for (const auto& run : event.thread.open_runs()) {
      // What is not reported here stays open, which is a gap. A fiber may have ended it on another thread.
      if (run->opener == Opener::selected_code || run->opener == Opener::loan || run->fiber != nullptr ||
          run->region == nullptr)
        continue;
      if (run->home) run->region->closed.add();
      event.thread.ledger->count(
          {.region = run->region, .kind = report::Kind::unbalanced}, [](report::Finding& finding) {
            finding.hint = "the region was still open when its thread or process ended";
          });
    }
  }
};

}  // namespace glstatewatch
