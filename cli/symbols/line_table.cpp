// Follows DWARF 5, section 6.2, for little-endian targets with one operation in each instruction.
#include "cli/symbols/line_table.hpp"

#include <dwarf.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "cli/symbols/sections.hpp"

namespace glstatewatch::cli {
namespace {

// Past the end, it gives zeros.
class Bytes {
 public:
  explicit Bytes(std::span<const unsigned char> bytes) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  Bytes take(std::uint64_t count) {
    const auto taken = rest_.first(std::min<std::uint64_t>(count, rest_.size()));
    rest_ = rest_.subspan(taken.size());
    return Bytes(taken);
  }

  std::uint64_t fixed(unsigned size) {
    std::uint64_t number = 0;
    for (unsigned shift = 0; const std::uint64_t byte : take(size).rest_) number |= byte << (8 * shift++);
    return number;
  }

  std::uint64_t leb128(bool is_signed = false) {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = fixed(1);
      number |= (byte & 0x7FU) << shift;
      if ((byte & 0x80U) != 0) continue;
      if (is_signed && (byte & 0x40U) != 0) number |= ~std::uint64_t{0x7F} << shift;
      break;
    }
    return number;
  }

 private:
  std::span<const unsigned char> rest_;
};

struct Program {
  Bytes code{{}};
  std::uint64_t address_step = 1;
  std::int64_t line_base = 0;
  std::uint64_t line_range = 1;
  std::uint64_t first_special = 1;
  std::vector<std::uint64_t> operand_counts;  // Of the standard opcodes, from 1.
};

Program program_of(Dwarf_Die& unit) {
  Dwarf_Attribute attribute;
  Dwarf_Word offset = 0;
  if (dwarf_formudata(dwarf_attr(&unit, DW_AT_stmt_list, &attribute), &offset) != 0) return {};
  Bytes section(debug_section(dwarf_getelf(dwarf_cu_getdwarf(unit.cu)), "line"));
  section.take(offset);
  const std::uint64_t length = section.fixed(4);
  const bool wide = length == DWARF3_LENGTH_64_BIT;
  Program program;
  program.code = section.take(wide ? section.fixed(8) : length);
  const std::uint64_t version = program.code.fixed(2);
  if (version >= 5) program.code.take(2);  // The sizes of an address and a segment selector.
  Bytes header = program.code.take(program.code.fixed(wide ? 8 : 4));
  program.address_step = header.fixed(1);
  header.take(version >= 4 ? 2 : 1);  // Operations in an instruction, and the default of is_stmt.
  const auto base = static_cast<std::int64_t>(header.fixed(1));
  program.line_base = base < 128 ? base : base - 256;
  program.line_range = std::max<std::uint64_t>(header.fixed(1), 1);
  program.first_special = header.fixed(1);
  while (program.operand_counts.size() + 1 < program.first_special)
    program.operand_counts.push_back(header.fixed(1));
  return program;
}

}  // namespace

LineTable::LineTable(Dwarf_Die& unit, Dwarf_Addr first_code) {
  Program program = program_of(unit);
  Bytes& code = program.code;
  Row row;
  std::vector<Row> rows;
  while (!code.empty()) {
    const std::uint64_t opcode = code.fixed(1);
    if (opcode >= program.first_special) {
      const std::uint64_t special = opcode - program.first_special;
      row.address += special / program.line_range * program.address_step;
      row.line += program.line_base + (special % program.line_range);
      rows.push_back(row);
    } else if (opcode == 0) {
      Bytes operands = code.take(code.leb128());
      const std::uint64_t extended = operands.fixed(1);
      if (extended == DW_LNE_set_address) row.address = operands.fixed(8);
      if (extended != DW_LNE_end_sequence) continue;
      if (!rows.empty() && rows.front().address >= first_code && rows.front().address < row.address)
        sequences_by_end_.try_emplace(row.address, rows);
      rows.clear();
      row = {};
    } else if (opcode == DW_LNS_copy) {
      rows.push_back(row);
    } else if (opcode == DW_LNS_advance_pc) {
      row.address += code.leb128() * program.address_step;
    } else if (opcode == DW_LNS_const_add_pc) {
      row.address += (255 - program.first_special) / program.line_range * program.address_step;
    } else if (opcode == DW_LNS_fixed_advance_pc) {
      row.address += code.fixed(2);
    } else if (opcode == DW_LNS_advance_line) {
      row.line += code.leb128(/*is_signed=*/true);
    } else if (opcode == DW_LNS_set_file) {
      row.file = code.leb128();
    } else {
      for (std::uint64_t left = program.operand_counts[opcode - 1]; left > 0; --left) code.leb128();
    }
  }
}

std::optional<LineTable::Row> LineTable::find(Dwarf_Addr address) const {
  const auto sequence = sequences_by_end_.upper_bound(address);
  if (sequence == sequences_by_end_.end()) return std::nullopt;
  const auto next = std::ranges::upper_bound(sequence->second, address, {}, &Row::address);
  if (next == sequence->second.begin()) return std::nullopt;
  return *std::prev(next);
}

}  // namespace glstatewatch::cli
