// The start and end of threads and of the process, fork, and the stops that the user asks for.
#pragma once

#include "runs/thread.hpp"

namespace glstatewatch {

extern constinit thread_local Thread* current_thread;
[[gnu::cold]] Thread& new_thread();
inline Thread& this_thread() { return current_thread != nullptr ? *current_thread : new_thread(); }

// Enters the context in the report, which the first one starts.
void note_context(Context& context);

// After a count has changed. Cheap.
void keep_report_fresh();

// Thread-local destructors run while the context can still be read, also in `exit`.
void judge_pending_run_at_thread_exit();

// For --frames and --timeout.
[[noreturn]] void stop_process();

// After an internal error.
[[gnu::cold]] void give_up(const char* cause) noexcept;

}  // namespace glstatewatch
