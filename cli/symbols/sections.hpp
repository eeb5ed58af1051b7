// The sections of an ELF file.
#pragma once

#include <libelf.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace glstatewatch::cli {

// The contents of ".debug_NAME" in a file that libdw has opened, and so uncompressed. Empty if it has none.
std::span<const unsigned char> debug_section(Elf* elf, std::string_view name);

// The lowest address of any code.
std::uint64_t first_code_address(Elf* elf);

// Why a file's debug sections cannot be uncompressed, as a clause. Empty if they can.
std::string unknown_compression(const char* path);

}  // namespace glstatewatch::cli
