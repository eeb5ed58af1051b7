#include "cli/symbols/sections.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

namespace glstatewatch::cli {
namespace {

constexpr GElf_Word kZstd = 2;  // ELFCOMPRESS_ZSTD, which older headers lack.

template <typename Visit>
void for_each_section(Elf* elf, const Visit& visit) {
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr) continue;
    const char* name = elf_strptr(elf, names, header.sh_name);
    visit(section, header, std::string_view(name != nullptr ? name : ""));
  }
}

}  // namespace

std::span<const unsigned char> debug_section(Elf* elf, std::string_view name) {
  const std::string ending = "debug_" + std::string(name);
  std::span<const unsigned char> contents;
  for_each_section(elf, [&](Elf_Scn* section, const GElf_Shdr& header, std::string_view found) {
    if ((found != "." + ending && found != ".z" + ending) || (header.sh_flags & SHF_COMPRESSED) != 0) return;
    const Elf_Data* data = elf_getdata(section, nullptr);
    if (data != nullptr && data->d_buf != nullptr)
      contents = {static_cast<const unsigned char*>(data->d_buf), data->d_size};
  });
  return contents;
}

std::uint64_t first_code_address(Elf* elf) {
  std::uint64_t lowest = std::numeric_limits<std::uint64_t>::max();
  for_each_section(elf, [&](Elf_Scn*, const GElf_Shdr& header, std::string_view) {
    if ((header.sh_flags & SHF_EXECINSTR) != 0) lowest = std::min<std::uint64_t>(lowest, header.sh_addr);
  });
  return lowest;
}

std::string unknown_compression(const char* path) {
  const int descriptor = path != nullptr ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0) return {};
  Elf* elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, nullptr);
  std::string cause;
  for_each_section(elf, [&](Elf_Scn* section, const GElf_Shdr&, std::string_view name) {
    GElf_Chdr packed{};
    if (!name.starts_with(".debug_") || gelf_getchdr(section, &packed) == nullptr) return;
    if (packed.ch_type == ELFCOMPRESS_ZLIB || elf_compress(section, 0, 0) >= 0) return;
    cause = std::string("its debug information is compressed with ") +
            (packed.ch_type == kZstd ? "zstd" : "an unknown method") +
            ", which this system's libelf cannot read. Link with --compress-debug-sections=zlib";
  });
  elf_end(elf);
  close(descriptor);
  return cause;
}

}  // namespace glstatewatch::cli
