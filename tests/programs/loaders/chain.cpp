// Built twice, as two libraries of which the first depends on the second. Neither is in the global
// scope, so these look-ups succeed only if dlsym sees which library called it.
#include <dlfcn.h>

namespace {

int call(void* function) { return function ? reinterpret_cast<int (*)()>(function)() : -1; }

}  // namespace

extern "C" int position() { return POSITION; }
extern "C" int position_of_next() { return call(dlsym(RTLD_NEXT, "position")); }
extern "C" int position_of_default() { return call(dlsym(RTLD_DEFAULT, "position")); }
