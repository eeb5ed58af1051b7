// `foreign_error`: a glGetError in a run took an error that the host had left pending.
#pragma once

#include <algorithm>

#include "runs/events.hpp"
#include "token_names.hpp"

namespace glstatewatch {

struct ForeignErrors {
  static void on(const ErrorTaken& event) {
    Call& call = event.call;
    const Run* run = call.thread.run;
    if (run == nullptr || !is_hosts(event.error, call.thread, *run)) return;
    const FindingKey key{
        .region = run->region, .setter = call.stack().caller(), .kind = report::Kind::foreign_error};
    call.thread.ledger->count(key, [&](report::Finding& finding) {
      finding.state = "GL_ERROR";
      finding.before = {table::token_name(event.error.code)};
      finding.used_by = call.record()->describe();
    });
  }

  // To an inner region, the code of the marked regions around it is the host.
  static bool is_hosts(const PendingError& error, const Thread& thread, const Run& run) {
    return error.raised_by == Party::host || std::ranges::any_of(thread.open_runs(), [&](const auto& outer) {
             return outer->serial == error.run && outer.get() != &run &&
                    outer->opener != Opener::selected_code;
           });
  }
};

}  // namespace glstatewatch
