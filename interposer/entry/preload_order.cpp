// An overlay that is preloaded first takes the program's window-system calls, and passes them on behind the
// shim's back. The loader cannot be told otherwise once it has bound them.
#include "platform/libraries/preloads.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

[[gnu::constructor]] void get_ahead_of_overlays() {
  if (options().selects_code()) restart_ahead_of({"glXSwapBuffers", "eglSwapBuffers"});
}

}  // namespace
}  // namespace glstatewatch
