#include "platform/elf_file.hpp"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "platform/undisturbed.hpp"

namespace glstatewatch {
namespace {

// Reads rather than maps, since a plugin's file may be rebuilt in place.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path)
      : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC)), size_(lseek(descriptor_, 0, SEEK_END)) {}
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  template <class Item>
  [[nodiscard]] std::vector<Item> read(std::uint64_t offset, std::uint64_t bytes) const {
    if (size_ < 0 || bytes > static_cast<std::uint64_t>(size_)) return {};
    std::vector<Item> items(bytes / sizeof(Item));
    const std::size_t wanted = items.size() * sizeof(Item);
    if (pread(descriptor_, items.data(), wanted, static_cast<off_t>(offset)) != static_cast<ssize_t>(wanted))
      return {};
    return items;
  }

 private:
  int descriptor_;
  off_t size_;
};

}  // namespace

std::string build_id_in(const char* notes, std::size_t size) {
  const auto padded = [](std::size_t bytes) { return (bytes + 3) & ~std::size_t{3}; };
  for (std::size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
    Elf64_Nhdr note{};
    std::memcpy(&note, notes + at, sizeof note);
    const std::size_t contents = at + sizeof note + padded(note.n_namesz);
    at = contents + padded(note.n_descsz);
    if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof ELF_NOTE_GNU || at > size) continue;
    std::string id;
    for (std::size_t i = 0; i < note.n_descsz; ++i) {
      id += fmt::format("{:02x}", static_cast<unsigned char>(notes[contents + i]));
    }
    return id;
  }
  return {};
}

FileFunctions functions_in(const std::string& path, const std::string& build_id) {
  const Undisturbed undisturbed;
  const ElfFile file(path);
  const auto header = file.read<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr));
  if (header.empty()) return {};
  const auto sections = file.read<Elf64_Shdr>(header[0].e_shoff, header[0].e_shnum * sizeof(Elf64_Shdr));
  FileFunctions table;
  std::string found_id;
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_type == SHT_NOTE && found_id.empty()) {
      const auto notes = file.read<char>(section.sh_offset, section.sh_size);
      found_id = build_id_in(notes.data(), notes.size());
    }
    if ((section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) ||
        section.sh_link >= sections.size())
      continue;
    const auto names =
        file.read<char>(sections[section.sh_link].sh_offset, sections[section.sh_link].sh_size);
    for (const Elf64_Sym& symbol : file.read<Elf64_Sym>(section.sh_offset, section.sh_size)) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
          symbol.st_name >= names.size())
        continue;
      table.entries.push_back({symbol.st_value, symbol.st_size, table.names.size() + symbol.st_name});
    }
    table.names.append(names.begin(), names.end());
  }
  if (found_id != build_id) return {};
  // Of several names for one function the first is kept, and .dynsym comes first.
  using Entry = FileFunctions::Entry;
  std::ranges::sort(table.entries, {}, [](const Entry& each) { return std::pair(each.start, each.name); });
  table.entries.erase(std::ranges::unique(table.entries, {}, &Entry::start).begin(), table.entries.end());
  return table;
}

}  // namespace glstatewatch
