// Finds exported functions without dlsym, which would clear the program's pending dlerror.
#pragma once

#include <cstdint>

// The linker defines these around the shim's code.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], __etext[];

namespace glstatewatch {

// The first definition in a module loaded after the shim, RTLD_LOCAL ones included.
void* next_definition(const char* name);

// The same for libc's functions. It calls nothing, so it works while a sanitizer is still starting.
void* next_definition_at_start(const char* name);

// The definition in the module that holds `address`.
void* definition_beside(const void* address, const char* name);

// Whether `caller` is in a module that hooks `name` between the shim and the module of `found`. Its calls to
// `found` have passed the shim already.
bool hooks_on_the_way(const void* caller, const char* name, const void* found);

inline bool is_in_shim(const void* address) {
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  return number >= reinterpret_cast<std::uintptr_t>(__ehdr_start) &&
         number < reinterpret_cast<std::uintptr_t>(__etext);
}

}  // namespace glstatewatch
