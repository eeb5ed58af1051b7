#include "platform/libraries/linkage.hpp"

#include <link.h>

#include <span>

namespace glstatewatch {
namespace {

void read_dynamic_section(const ElfW(Dyn) * entries, ElfW(Addr) bias, LinkedFile& file) {
  const char* strings = nullptr;
  for (const ElfW(Dyn)* entry = entries; entry->d_tag != DT_NULL; ++entry) {
    // Only some loaders relocate the entry.
    const ElfW(Addr) given = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRTAB)
      strings = reinterpret_cast<const char*>(given < bias ? given + bias : given);
  }
  for (const ElfW(Dyn)* entry = entries; strings != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_NEEDED) file.needed.emplace_back(strings + entry->d_un.d_val);
    if (entry->d_tag == DT_SONAME) file.soname = strings + entry->d_un.d_val;
  }
}

}  // namespace

std::vector<LinkedFile> linked_files() {
  std::vector<LinkedFile> files;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* data) {
        LinkedFile& file = static_cast<std::vector<LinkedFile>*>(data)->emplace_back();
        file.loader_name = info->dlpi_name;
        for (const ElfW(Phdr) & header : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
          if (header.p_type != PT_DYNAMIC) continue;
          read_dynamic_section(reinterpret_cast<const ElfW(Dyn)*>(info->dlpi_addr + header.p_vaddr),
                               info->dlpi_addr, file);
        }
        return 0;
      },
      &files);
  return files;
}

}  // namespace glstatewatch
