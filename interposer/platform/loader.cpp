#include "platform/loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "platform/elf_file.hpp"

namespace glstatewatch {
namespace {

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
  dl_find_object object{};
  if (_dl_find_object(const_cast<void*>(address), &object) != 0) return std::nullopt;
  return Loaded{object.dlfo_link_map, object.dlfo_link_map->l_addr, object.dlfo_link_map->l_name};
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
