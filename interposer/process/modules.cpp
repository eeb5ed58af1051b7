#include "process/modules.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <memory>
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
  std::unordered_map<const link_map*, Seen> by_link_map;
};

Known& known() {
  static auto* const kKnown = new Known;
  return *kKnown;
}

std::string base_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

template <class Visit>
void for_each_loaded(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) { return (*static_cast<Visit*>(data))(*info), 0; },
      &visit);
}

Mapping survey(const link_map& loaded, std::string& build_id) {
  Mapping mapping{nullptr, loaded.l_addr, loaded.l_name, {}};
  for_each_loaded([&](const dl_phdr_info& info) {
    if (info.dlpi_addr != mapping.bias || info.dlpi_name != mapping.loader_name) return;
    for (std::size_t i = 0; i < info.dlpi_phnum; ++i) {
      const Elf64_Phdr& header = info.dlpi_phdr[i];
      const std::uintptr_t start = mapping.bias + header.p_vaddr;
      if (header.p_type == PT_NOTE && build_id.empty()) {
        build_id = build_id_in(reinterpret_cast<const char*>(start), header.p_memsz);
      }
      if ((header.p_type == PT_LOAD || header.p_type == PT_GNU_RELRO) && (header.p_flags & PF_R) != 0) {
        mapping.segments.push_back(
            {start, start + header.p_memsz, (header.p_flags & PF_X) != 0, header.p_type == PT_GNU_RELRO});
      }
    }
  });
  return mapping;
}

const Module& module_for(const std::string& loader_name, const std::string& build_id) {
  const bool is_executable = loader_name.empty();
  const std::unique_ptr<char, void (*)(void*)> resolved(
      realpath(is_executable ? "/proc/self/exe" : loader_name.c_str(), nullptr), std::free);
  const std::string path = resolved ? resolved.get() : loader_name;
  for (const Module& module : known().modules) {
    if (module.path == path && module.build_id == build_id) return module;
  }
  Module& module = known().modules.emplace_back();
  module.name = base_name(is_executable ? path : loader_name);
  module.path = path;
  module.build_id = build_id;
  module.is_executable = is_executable;
  return module;
}

}  // namespace

[[gnu::used]] constinit std::atomic<std::uint32_t> unloadings = 0;

std::mutex& modules_mutex() {
  static constinit std::mutex mutex;
  return mutex;
}

std::optional<Symbol> Module::symbol_at(std::uint64_t offset) const {
  const std::scoped_lock lock(modules_mutex());
  if (!symbols) symbols = SymbolTable::read(path, build_id);
  return symbols->at(offset);
}

bool Mapping::holds(std::uintptr_t start, std::size_t size, bool Segment::* quality) const {
  return std::ranges::any_of(segments, [&](const Segment& segment) {
    return start >= segment.start && start + size <= segment.end && (quality == nullptr || segment.*quality);
  });
}

const Mapping* mapping_at(std::uintptr_t address) {
  dl_find_object object{};
  if (_dl_find_object(reinterpret_cast<void*>(address), &object) != 0) return nullptr;
  const link_map& loaded = *object.dlfo_link_map;
  const std::uint32_t now = unloadings.load();
  {
    const std::scoped_lock lock(modules_mutex());
    const Known::Seen seen = known().by_link_map[&loaded];
    if (seen.mapping != nullptr && seen.unloadings == now && seen.mapping->bias == loaded.l_addr &&
        seen.mapping->loader_name == loaded.l_name) {
      return seen.mapping;
    }
  }
  std::string build_id;
  Mapping mapping = survey(loaded, build_id);
  const std::scoped_lock lock(modules_mutex());
  mapping.module = &module_for(mapping.loader_name, build_id);
  auto same = std::ranges::find_if(known().mappings, [&](const Mapping& old) {
    return old.module == mapping.module && old.bias == mapping.bias && old.loader_name == mapping.loader_name;
  });
  const Mapping* kept =
      same != known().mappings.end() ? &*same : &known().mappings.emplace_back(std::move(mapping));
  known().by_link_map[&loaded] = {kept, now};
  return kept;
}

const Module* module_at(const void* address) {
  const Mapping* mapping = mapping_at(reinterpret_cast<std::uintptr_t>(address));
  return mapping == nullptr ? nullptr : mapping->module;
}

std::vector<std::string> names_of_loaded_libraries() {
  std::vector<std::string> names;
  for_each_loaded([&](const dl_phdr_info& info) {
    if (*info.dlpi_name != '\0') names.push_back(base_name(info.dlpi_name));
  });
  return names;
}

}  // namespace glstatewatch
