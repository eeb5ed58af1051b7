#include "platform/loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "platform/elf_file.hpp"

namespace glstatewatch {

// glibc's struct dl_find_object and its function, which older headers and loaders lack.
struct FoundObject {
  std::uint64_t flags;
  void* start;
  void* end;
  const link_map* module;
  std::array<std::uint64_t, 8> rest;
};
[[gnu::weak, gnu::visibility("default")]] int find_object(const void* address,
                                                          FoundObject* found) __asm__("_dl_find_object");

namespace {

Loaded loaded_as(const link_map& module) { return {&module, module.l_addr, module.l_name}; }

template <class Visit>
void for_each_loaded(Visit visit) {
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) { return (*static_cast<Visit*>(data))(*info), 0; },
      &visit);
}

std::string resolved(const std::string& loader_name) {
  const std::unique_ptr<char, void (*)(void*)> path(
      realpath(loader_name.empty() ? "/proc/self/exe" : loader_name.c_str(), nullptr), std::free);
  return path ? path.get() : loader_name;
}

}  // namespace

[[gnu::used]] constinit std::atomic<std::uint32_t> unloadings = 0;

std::optional<Loaded> loaded_at(const void* address) {
  if (find_object == nullptr) return search_loaded(address);
  FoundObject found{};
  return find_object(address, &found) == 0 ? std::optional(loaded_as(*found.module)) : std::nullopt;
}

std::optional<Loaded> search_loaded(const void* address) {
  std::optional<Loaded> found;
  for_each_loaded([&](const dl_phdr_info& info) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - info.dlpi_addr;
    const auto holds_it = [&](const ElfW(Phdr) & header) {
      return header.p_type == PT_LOAD && offset - header.p_vaddr < header.p_memsz;
    };
    if (found || std::none_of(info.dlpi_phdr, info.dlpi_phdr + info.dlpi_phnum, holds_it)) return;
    for (const link_map* module = _r_debug.r_map; module != nullptr && !found; module = module->l_next) {
      if (module->l_name == info.dlpi_name && module->l_addr == info.dlpi_addr) found = loaded_as(*module);
    }
  });
  return found;
}

bool Image::holds(std::uintptr_t start, std::size_t size, bool Segment::* quality) const {
  return std::ranges::any_of(segments, [&](const Segment& segment) {
    return start >= segment.start && start + size <= segment.end && (quality == nullptr || segment.*quality);
  });
}

Image image_of(const Loaded& loaded) {
  Image image{loaded.bias, loaded.name, resolved(loaded.name), {}, {}};
  for_each_loaded([&](const dl_phdr_info& info) {
    if (info.dlpi_addr != image.bias || info.dlpi_name != image.loader_name) return;
    for (std::size_t i = 0; i < info.dlpi_phnum; ++i) {
      const ElfW(Phdr)& header = info.dlpi_phdr[i];
      const std::uintptr_t start = image.bias + header.p_vaddr;
      if (header.p_type == PT_NOTE && image.build_id.empty()) {
        image.build_id = build_id_in(reinterpret_cast<const char*>(start), header.p_memsz);
      }
      if ((header.p_type == PT_LOAD || header.p_type == PT_GNU_RELRO) && (header.p_flags & PF_R) != 0) {
        image.segments.push_back(
            {start, start + header.p_memsz, (header.p_flags & PF_X) != 0, header.p_type == PT_GNU_RELRO});
      }
    }
  });
  return image;
}

std::vector<std::string> loader_names_of_libraries() {
  std::vector<std::string> names;
  for_each_loaded([&](const dl_phdr_info& info) {
    if (*info.dlpi_name != '\0') names.emplace_back(info.dlpi_name);
  });
  return names;
}

}  // namespace glstatewatch
