// Starts the report, keeps it fresh from a thread of its own, and ends it.
#pragma once

#include <cerrno>
#include <exception>
#include <utility>

#include "contexts/context.hpp"
#include "findings/journal.hpp"
#include "platform/arming.hpp"

namespace glstatewatch {

// An event: the last chance to add to the report.
struct ReportClosing {};

// --timeout counts from here.
void start_clock();

// Enters the context in the report, which the first one starts.
void note_context(Context& context);

// After a count has changed. Cheap.
void keep_report_fresh();

// False for a process that has made no context current, and in a child that shares its parent's memory.
bool has_report();

// Returns the status that the process should end with.
int finish_report(Journal::Ending ending, int status);

// A forked child starts empty, and reports in a file of its own.
void start_report_of_child();

// For --frames and --timeout.
[[noreturn]] void stop_process();

// After an internal error.
[[gnu::cold]] void give_up(const char* cause) noexcept;

// For work of the shim's that no hook has started.
template <class Work>
void unwatched(Work work) noexcept {
  const int program_errno = errno;
  const Arming* const arming = std::exchange(glstatewatch_arming, &kNothingArmed);
  try {
    work();
  } catch (const std::exception& problem) {
    give_up(problem.what());
  }
  glstatewatch_arming = arming == &kNothingArmed ? arming : &kEverythingArmed;
  errno = program_errno;
}

}  // namespace glstatewatch
