// The hooks on dlsym and dlclose. They run before any constructor, and inside sanitizers' start-up, so until
// a name looks like GL they call nothing.
#include <dlfcn.h>

#include <cerrno>
#include <string_view>

#include "calls/routes.hpp"
#include "platform/definitions.hpp"
#include "process/modules.hpp"

namespace glstatewatch {
namespace {

using Dlsym = void* (*)(void*, const char*);

// Either a result, or a function to jump to.
struct Routing {
  void* result;
  Dlsym jump;
};

// The next one may be another tool's hook.
void* next_in_chain(void*& cache, const char* name) {
  void* next = __atomic_load_n(&cache, __ATOMIC_RELAXED);
  if (next == nullptr) __atomic_store_n(&cache, next = next_definition_at_start(name), __ATOMIC_RELAXED);
  return next;
}

bool looks_like_gl(const char* name) {
  if (name == nullptr) return false;
  if (name[0] == 'e') ++name;
  return name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z';
}

// These tools stand behind the shim, and look up what stands behind them.
bool is_layer(const Module* module) {
  if (module == nullptr) return false;
  const std::string_view name = module->name;
  return name.starts_with("libMangoHud") || name.starts_with("librenderdoc") || name == "glxtrace.so" ||
         name == "egltrace.so";
}

// A variable may have a GL function's name.
void* wrapped_if_code(const char* name, void* found) {
  const auto address = reinterpret_cast<std::uintptr_t>(found);
  const auto mapping = found == nullptr ? nullptr : mapping_at(address);
  return mapping != nullptr && !mapping->holds(address, 1, &Segment::code) ? found : stub_for(name, found);
}

// A search of the global scope finds the shim's export, which must not stand in for a function that is
// missing.
void* unless_missing(Dlsym next, const char* name, void* exported, const Module* searching_library) {
  if (next(RTLD_NEXT, name) != nullptr) return exported;
  if (searching_library == nullptr) return nullptr;
  void* scope = dlopen(searching_library->path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  void* found = scope == nullptr ? nullptr : next(scope, name);
  if (scope != nullptr) dlclose(scope);
  // Failing again leaves the usual message for dlerror.
  return found != nullptr ? wrapped_if_code(name, found) : next(RTLD_NEXT, name);
}

Routing look_up_gl(Dlsym next, void* handle, const char* name, const void* return_address) {
  const Module* caller = module_at(return_address);
  const bool from_library = caller != nullptr && !caller->is_executable;
  if (is_layer(caller) || (handle == RTLD_NEXT && from_library)) return {nullptr, next};
  if (handle == RTLD_NEXT) return {nullptr, next(RTLD_NEXT, name) == nullptr ? nullptr : next};
  void* found = next(handle, name);
  if (hooks_on_the_way(return_address, name, found)) return {found, nullptr};
  if (!is_in_shim(found)) return {wrapped_if_code(name, found), nullptr};
  return {unless_missing(next, name, found, handle == RTLD_DEFAULT && from_library ? caller : nullptr),
          nullptr};
}

}  // namespace

extern "C" [[gnu::used]] Routing glstatewatch_route_dlsym(void* handle, const char* name,
                                                          const void* return_address) {
  static constinit void* cache = nullptr;
  const auto next = reinterpret_cast<Dlsym>(next_in_chain(cache, "dlsym"));
  if (!looks_like_gl(name) || !is_wrapped(name)) return {nullptr, next};
  const int saved_errno = errno;
  const Routing routing = look_up_gl(next, handle, name, return_address);
  errno = saved_errno;
  return routing;
}

}  // namespace glstatewatch

extern "C" __attribute__((visibility("default"))) int dlclose(void* handle) noexcept {
  static constinit void* cache = nullptr;
  const int status = reinterpret_cast<int (*)(void*)>(glstatewatch::next_in_chain(cache, "dlclose"))(handle);
  ++glstatewatch::unloadings;
  glstatewatch::forget_unloaded_exports();
  return status;
}
