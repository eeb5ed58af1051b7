// A run of selected code ends at the host's next call. This judges the runs for which none will come.
#pragma once

#include "findings/upkeep.hpp"
#include "runs/events.hpp"

namespace glstatewatch {

struct PendingRuns {
  static void on(const RunBegan& event);
  static void on(const RunJudged& event);
  static void on(const ReportClosing& event);
  static void on(const Forked& event);

  // Whether this thread, which has run selected code before, has such a run open.
  static void note_pending(bool pending);
};

void end_pending_run(Thread& thread);

}  // namespace glstatewatch
