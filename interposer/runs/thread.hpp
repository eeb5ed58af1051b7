// One thread's current context and open runs.
#pragma once

#include <cerrno>
#include <cstdint>
#include <memory>
#include <ranges>
#include <vector>

#include "findings/ledger.hpp"
#include "process/stack_cache.hpp"
#include "runs/run.hpp"

namespace glstatewatch {

struct CurrentContext {
  Current current;
  std::shared_ptr<Context> context;
};

struct Thread {
  [[nodiscard]] std::span<const std::unique_ptr<Run>> open_runs() const { return {runs.data(), depth}; }
  [[nodiscard]] Party party() const { return depth == 0 ? Party::host : Party::sdk; }

  [[nodiscard]] Run* innermost_opened_by(Opener opener) const {
    for (const auto& each : open_runs() | std::views::reverse) {
      if (each->opener == opener) return each.get();
    }
    return nullptr;
  }

  // The stubs may have changed the mode.
  void catch_up_with_stubs() const {
    if (run != nullptr) run->modes.catch_up(*context, run->log);
  }

  // After a run has begun or ended, or another context has become current.
  void find_current_run() {
    ++changes;
    if (context) {
      context->upsets.note_any();
      context->changes.end_stretch();
    }
    run = innermost = nullptr;
    top = depth == 0 ? nullptr : runs[depth - 1].get();
    for (const auto& each : open_runs()) {
      if (!each->home) continue;
      innermost = each.get();
      if (each->home == context) run = each.get();
    }
  }

  CallPool calls;  // First, since all that follows may hold its records.

  std::shared_ptr<Context> context;
  std::vector<std::unique_ptr<Run>> runs;
  std::size_t depth = 0;
  Run* run = nullptr;         // The innermost that began in the current context.
  Run* innermost = nullptr;   // The innermost that is not skipped, in whatever context.
  Run* top = nullptr;         // The innermost of all.
  std::uint32_t changes = 0;  // Of these and of the context.
  bool host_made_current = true;
  bool unreported_context = false;           // Inherited by fork, and not used since.
  std::vector<CurrentContext> also_current;  // In other libraries than the one that is being called.
  Opening opening;                           // Of the last run or rerun.
  Attachments<Thread, 24> attachments;

  Ledger* ledger = &Ledger::borrow();
  int* errno_at = &errno;
  Current current;
  std::uint64_t next_serial = 0;
  StackCache stacks;
};

// Null until the thread's first hook.
inline constinit thread_local Thread* current_thread = nullptr;

}  // namespace glstatewatch
