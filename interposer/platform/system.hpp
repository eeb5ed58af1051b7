// What only some C libraries offer, or each in its own way.
#pragma once

#include <pthread.h>

#include <string>
#include <vector>

namespace glstatewatch {

// Empty if the system does not say.
std::vector<std::string> command_line();

// Handlers run in reverse order, like those of atexit, and get the exit status.
void at_process_exit(void (*handler)(int));

// Past every hook and handler.
[[noreturn]] void end_process_now(int status);

// For the end of the process, since it takes over a signal. Runs `work` in a handler on that thread, and
// waits a second at most.
void interrupt_thread(pthread_t thread, void (*work)());

// The thread takes none of the program's signals.
void start_quiet_thread(const char* name, void (*body)());

}  // namespace glstatewatch
