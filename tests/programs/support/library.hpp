// dlopen and dlsym that end the test program when they fail.
#pragma once

#include <dlfcn.h>

#include "cases.hpp"

inline void* open_library(const char* name, int flags = RTLD_LOCAL) {
  void* library = dlopen(name, RTLD_NOW | flags);
  cases::require(library, name);
  return library;
}

template <class Function = void()>
Function* function_in(void* library, const char* name) {
  void* address = dlsym(library, name);
  cases::require(address, name);
  return reinterpret_cast<Function*>(address);
}

// Fails unless the library really leaves the process.
inline void unload_library(void* library, const char* name) {
  dlclose(library);
  cases::require(!dlopen(name, RTLD_NOW | RTLD_NOLOAD), "the library is unloaded");
}
