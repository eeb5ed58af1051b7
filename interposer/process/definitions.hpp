// Finds exported functions without dlsym, which would clear the program's pending dlerror.
#pragma once

namespace glstatewatch {

// The first definition in a module loaded after the shim, RTLD_LOCAL ones included.
void* next_definition(const char* name);

// The same for libc's functions. It calls nothing, so it works while a sanitizer is still starting.
void* next_definition_at_start(const char* name);

// The definition in the module that holds `address`.
void* definition_beside(const void* address, const char* name);

bool is_in_shim(const void* address);

}  // namespace glstatewatch
