// What only some C libraries offer, or each in its own way.
#pragma once

#include <string>
#include <vector>

namespace glstatewatch {

// Empty if the system does not say.
std::vector<std::string> command_line();

// Handlers run in reverse order, like those of atexit, and get the exit status.
void at_process_exit(void (*handler)(int));

// Past every hook and handler.
[[noreturn]] void end_process_now(int status);

// The thread takes none of the program's signals.
void start_quiet_thread(const char* name, void (*body)());

}  // namespace glstatewatch
