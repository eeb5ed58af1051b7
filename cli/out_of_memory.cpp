// Ends the command with "no verdict" when memory runs out. Unwinding would not be safe: JSON values allocate
// in their destructors, and streams swallow the exception and cut their text short.
#include <unistd.h>

#include <new>
#include <string_view>

#include "report/verdict.hpp"

namespace glstatewatch::cli {
namespace {

[[noreturn]] void end_for_lack_of_memory() {
  constexpr std::string_view kMessage = "glstatewatch: out of memory\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(static_cast<int>(report::Verdict::none));
}

// Before other static objects, which allocate.
[[gnu::constructor(101)]] void install() { std::set_new_handler(end_for_lack_of_memory); }

}  // namespace
}  // namespace glstatewatch::cli
