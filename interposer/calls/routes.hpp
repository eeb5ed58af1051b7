// Where each stub leads. A process can hold several libraries that define one GL function, so each function
// has a stub in several banks, and a route is a bank and a function.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>

#include "call_counts.h"
#include "platform/stub_layout.h"

namespace glstatewatch {

inline constexpr std::size_t kFunctionCount = GLSTATEWATCH_FUNCTIONS;
inline constexpr std::size_t kRouteCount = GLSTATEWATCH_BANKS * kFunctionCount;

extern "C" __attribute__((visibility("hidden"))) std::array<std::atomic<void*>, kRouteCount>
    glstatewatch_routes;

char* stub_at(std::size_t route);

// Finds the real function behind an exported stub. Null if no loaded library has it.
void* resolve_export(std::size_t function);

// A stub that leads to `real`; or `real` itself, if the name is unknown.
void* stub_for(const char* name, void* real);

// How often a function was handed out bare, since more libraries define it than there are banks.
inline constinit std::atomic<unsigned> functions_without_stub = 0;

// Whether there is a stub of this name.
bool is_wrapped(const char* name);

// Exported stubs must not lead into a library that is gone.
void forget_unloaded_exports();

}  // namespace glstatewatch
