// These end a process without its exit handlers, and so without the shim's.
#include <unistd.h>

#include <cstdlib>

#include "dispatch/lifetime.hpp"
#include "platform/system.hpp"

using glstatewatch::end_process_now;
using glstatewatch::leave_process;

extern "C" {

[[gnu::visibility("default")]] void _exit(int status) { end_process_now(leave_process(status)); }
[[gnu::visibility("default")]] void _Exit(int status) noexcept { end_process_now(leave_process(status)); }
}
