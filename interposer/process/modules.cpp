#include "process/modules.hpp"

#include <algorithm>
#include <deque>
#include <string_view>
#include <unordered_map>

namespace glstatewatch {
namespace {

struct Known {
  struct Seen {
    const Mapping* mapping = nullptr;
    std::uint32_t unloadings = 0;
  };

  std::deque<Module> modules;
  std::deque<Mapping> mappings;
  std::unordered_map<const void*, Seen> by_handle;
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

}  // namespace

std::mutex& modules_mutex() {
  static constinit std::mutex mutex;
  return mutex;
}

std::optional<Symbol> Module::symbol_at(std::uint64_t offset) const {
  const std::scoped_lock lock(modules_mutex());
  if (!functions) functions = functions_in(path, build_id);
  return symbol_in(*functions, offset);
}

const Mapping* mapping_at(std::uintptr_t address) {
  const std::optional<Loaded> loaded = loaded_at(reinterpret_cast<const void*>(address));
  if (!loaded) return nullptr;
  const std::uint32_t now = unloadings.load();
  {
    const std::scoped_lock lock(modules_mutex());
    const Known::Seen seen = known().by_handle[loaded->handle];
    if (seen.mapping != nullptr && seen.unloadings == now && seen.mapping->bias == loaded->bias &&
        seen.mapping->loader_name == loaded->name) {
      return seen.mapping;
    }
  }
  Mapping mapping{image_of(*loaded), nullptr};
  const std::scoped_lock lock(modules_mutex());
  mapping.module = &module_for(mapping);
  auto same = std::ranges::find_if(known().mappings, [&](const Mapping& old) {
    return old.module == mapping.module && old.bias == mapping.bias && old.loader_name == mapping.loader_name;
  });
  const Mapping* kept =
      same != known().mappings.end() ? &*same : &known().mappings.emplace_back(std::move(mapping));
  known().by_handle[loaded->handle] = {kept, now};
  return kept;
}

const Module* module_at(const void* address) {
  const Mapping* mapping = mapping_at(reinterpret_cast<std::uintptr_t>(address));
  return mapping == nullptr ? nullptr : mapping->module;
}

std::vector<std::string> names_of_loaded_libraries() {
  std::vector<std::string> names;
  for (const std::string& name : loader_names_of_libraries()) names.push_back(base_name(name));
  return names;
}

}  // namespace glstatewatch
