#include "platform/definitions.hpp"

#include <link.h>
#include <sys/auxv.h>

#include <cstdint>

#include "platform/loader.hpp"

namespace glstatewatch {
namespace {

struct Exports {
  const Elf64_Sym* symbols = nullptr;
  const char* strings = nullptr;
  const Elf64_Half* versions = nullptr;
  const std::uint32_t* gnu_hash = nullptr;
  const std::uint32_t* old_hash = nullptr;
};

Exports exports_of(const link_map& module) {
  Exports exports;
  for (const Elf64_Dyn* entry = module.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    // The loader relocates these entries, except where it cannot write them.
    const Elf64_Addr given = entry->d_un.d_ptr;
    const auto* data = reinterpret_cast<const void*>(given < module.l_addr ? given + module.l_addr : given);
    if (entry->d_tag == DT_SYMTAB) exports.symbols = static_cast<const Elf64_Sym*>(data);
    if (entry->d_tag == DT_STRTAB) exports.strings = static_cast<const char*>(data);
    if (entry->d_tag == DT_VERSYM) exports.versions = static_cast<const Elf64_Half*>(data);
    if (entry->d_tag == DT_GNU_HASH) exports.gnu_hash = static_cast<const std::uint32_t*>(data);
    if (entry->d_tag == DT_HASH) exports.old_hash = static_cast<const std::uint32_t*>(data);
  }
  return exports;
}

bool defines(const Exports& exports, std::uint32_t number, const char* name) {
  constexpr Elf64_Half kOldVersion = 0x8000;
  const Elf64_Sym& symbol = exports.symbols[number];
  if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT) return false;
  if (exports.versions != nullptr && (exports.versions[number] & kOldVersion) != 0) return false;
  const char* spelled = exports.strings + symbol.st_name;
  for (; *name != '\0' && *name == *spelled; ++name) ++spelled;
  return *name == *spelled;
}

// 0, which no definition has, if there is none.
std::uint32_t symbol_number(const Exports& exports, const char* name) {
  if (exports.gnu_hash == nullptr) {
    const std::uint32_t count = exports.old_hash == nullptr ? 0 : exports.old_hash[1];
    for (std::uint32_t number = 1; number < count; ++number) {
      if (defines(exports, number, name)) return number;
    }
    return 0;
  }
  std::uint32_t hash = 5381;
  for (const char* letter = name; *letter != '\0'; ++letter)
    hash = (hash * 33) + static_cast<unsigned char>(*letter);
  const std::uint32_t bucket_count = exports.gnu_hash[0];
  const std::uint32_t first_hashed = exports.gnu_hash[1];
  const std::uint32_t* buckets = exports.gnu_hash + 4 + (2 * exports.gnu_hash[2]);
  for (std::uint32_t number = bucket_count == 0 ? 0 : buckets[hash % bucket_count]; number != 0; ++number) {
    if (defines(exports, number, name)) return number;
    if ((buckets[bucket_count + number - first_hashed] & 1U) != 0) break;
  }
  return 0;
}

void* definition_in(const link_map& module, const char* name) {
  const Exports exports = exports_of(module);
  const std::uint32_t number = symbol_number(exports, name);
  if (number == 0) return nullptr;
  const Elf64_Sym& symbol = exports.symbols[number];
  void* address = reinterpret_cast<void*>(module.l_addr + symbol.st_value);
  if (ELF64_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC) return address;
  // On AArch64 a resolver is told the CPU's features.
  return reinterpret_cast<void* (*)(std::uint64_t)>(address)(getauxval(AT_HWCAP));
}

const link_map* link_map_at(const void* address) {
  const std::optional<Loaded> loaded = loaded_at(address);
  return loaded ? static_cast<const link_map*>(loaded->handle) : nullptr;
}

}  // namespace

void* next_definition_at_start(const char* name) {
  const link_map* module = _r_debug.r_map;
  while (module != nullptr && module->l_ld != _DYNAMIC) module = module->l_next;
  while (module != nullptr && (module = module->l_next) != nullptr) {
    if (void* found = definition_in(*module, name)) return found;
  }
  return nullptr;
}

void* next_definition(const char* name) {
  struct Search {
    const char* name;
    void* found;
  } search{name, nullptr};
  // The callback runs with the list of modules locked.
  dl_iterate_phdr(
      [](dl_phdr_info*, std::size_t, void* data) {
        auto& wanted = *static_cast<Search*>(data);
        wanted.found = next_definition_at_start(wanted.name);
        return 1;
      },
      &search);
  return search.found;
}

void* definition_beside(const void* address, const char* name) {
  const link_map* module = link_map_at(address);
  return module == nullptr ? nullptr : definition_in(*module, name);
}

bool hooks_on_the_way(const void* caller, const char* name, const void* found) {
  const link_map* hooker = link_map_at(caller);
  if (hooker == nullptr || definition_in(*hooker, name) == nullptr) return false;
  const link_map* provider = link_map_at(found);
  for (const link_map* earlier = hooker; earlier != nullptr && earlier != provider;
       earlier = earlier->l_prev) {
    if (earlier->l_ld == _DYNAMIC) return true;
  }
  return false;
}

}  // namespace glstatewatch
