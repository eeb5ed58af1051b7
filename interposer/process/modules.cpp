#include "process/modules.hpp"

#include <algorithm>
#include <deque>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace glstatewatch {
namespace {

struct Known {
  std::deque<Module> modules;
  std::unordered_map<const void*, std::shared_ptr<const Mapping>> by_handle;
  std::uint32_t unloadings_seen = 0;
};

Known& known() {
  static auto* const kKnown = new Known;
  return *kKnown;
}

std::string base_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

const Module& module_for(const Image& image) {
  const bool is_executable = image.loader_name.empty();
  for (const Module& module : known().modules) {
    if (module.path == image.path && module.build_id == image.build_id) return module;
  }
  Module& module = known().modules.emplace_back();
  module.name = base_name(is_executable ? image.path : image.loader_name);
  module.path = image.path;
  module.build_id = image.build_id;
  module.is_executable = is_executable;
  return module;
}

// So that memory does not grow with a plugin that is reloaded. Its symbols are read again if need be.
void forget_what_is_unloaded() {
  if (const std::uint32_t now = unloadings; std::exchange(known().unloadings_seen, now) == now) return;
  known().by_handle.clear();
  std::unordered_map<std::string_view, const Module*> newest;
  for (const Module& module : known().modules) newest[module.path] = &module;
  for (const Module& module : known().modules) {
    // A rebuilt plugin is often where the old one was.
    const bool rebuilt = &module != newest[module.path];
    if (rebuilt || !loaded_at(module.last_seen_at)) module.functions.reset();
  }
}

}  // namespace

Mutex& modules_mutex() {
  static constinit Mutex mutex;
  return mutex;
}

std::optional<Symbol> Module::symbol_at(std::uint64_t offset) const {
  const std::scoped_lock lock(modules_mutex());
  if (!functions) functions = functions_in(path, build_id);
  return symbol_in(*functions, offset);
}

bool Module::is_loaded() const { return module_at(last_seen_at) == this; }

std::shared_ptr<const Mapping> mapping_at(std::uintptr_t address) {
  const std::optional<Loaded> loaded = loaded_at(reinterpret_cast<const void*>(address));
  if (!loaded) return nullptr;
  {
    const std::scoped_lock lock(modules_mutex());
    forget_what_is_unloaded();
    const auto& seen = known().by_handle[loaded->handle];
    if (seen && seen->bias == loaded->bias && seen->loader_name == loaded->name) return seen;
  }
  auto mapping = std::make_shared<Mapping>(Mapping{image_of(*loaded), nullptr});
  const std::scoped_lock lock(modules_mutex());
  mapping->module = &module_for(*mapping);
  mapping->module->last_seen_at = reinterpret_cast<const void*>(address);
  return known().by_handle[loaded->handle] = mapping;
}

const Module* module_at(const void* address) {
  const auto mapping = mapping_at(reinterpret_cast<std::uintptr_t>(address));
  return mapping == nullptr ? nullptr : mapping->module;
}

std::vector<std::string> names_of_loaded_libraries() {
  std::vector<std::string> names;
  for (const std::string& name : loader_names_of_libraries()) names.push_back(base_name(name));
  return names;
}

}  // namespace glstatewatch
