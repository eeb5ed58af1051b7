#include "calls/routes.hpp"

#include <algorithm>
#include <string_view>

#include "calls/catalog.hpp"
#include "platform/definitions.hpp"
#include "platform/loader.hpp"

namespace glstatewatch {

extern "C" __attribute__((visibility("hidden"))) char glstatewatch_stubs[];

namespace {

// The library for which each route was taken, so that it gets the same one when it is loaded again.
constinit std::array<std::atomic<std::size_t>, kRouteCount> providers{};

// Never 0. Code that a driver generated is its own provider.
std::size_t provider_of(void* real) {
  const std::optional<Loaded> file = loaded_at(real);
  return (file ? std::hash<std::string_view>()(file->name) : reinterpret_cast<std::size_t>(real)) | 1U;
}

const Function* function_named(std::string_view name) {
  const auto found = std::ranges::lower_bound(kFunctions, name, {}, &Function::name);
  return found != kFunctions.end() && found->name() == name ? &*found : nullptr;
}

}  // namespace

char* stub_at(std::size_t route) { return glstatewatch_stubs + (route * GLSTATEWATCH_STUB_SIZE); }

void* resolve_export(std::size_t function) {
  void* real = next_definition(kFunctionNames + kFunctions[function].name_offset);
  if (real != nullptr) glstatewatch_routes[function].store(real, std::memory_order_relaxed);
  return real;
}

bool is_wrapped(const char* name) { return function_named(name) != nullptr; }

void* stub_for(const char* name, void* real) {
  const Function* function = real == nullptr || name == nullptr ? nullptr : function_named(name);
  if (function == nullptr || is_in_shim(real)) return real;
  const auto number = static_cast<std::size_t>(function - kFunctions.data());
  // What compared equal to the linked function without the shim still does.
  if (real == next_definition(name)) {
    glstatewatch_routes[number].store(real, std::memory_order_relaxed);
    return stub_at(number);
  }
  const std::size_t provider = provider_of(real);
  for (std::size_t route = number + kFunctionCount; route < kRouteCount; route += kFunctionCount) {
    std::size_t holder = 0;
    if (!providers[route].compare_exchange_strong(holder, provider) && holder != provider) continue;
    glstatewatch_routes[route].store(real);
    return stub_at(route);
  }
  ++functions_without_stub;
  return real;
}

void forget_unloaded_exports() {
  for (std::size_t function = 0; function < kFunctionCount; ++function) {
    void* real = glstatewatch_routes[function].load(std::memory_order_relaxed);
    if (!is_in_shim(real) && !loaded_at(real))
      glstatewatch_routes[function].store(stub_at(function) + GLSTATEWATCH_UNRESOLVED);
  }
}

}  // namespace glstatewatch
