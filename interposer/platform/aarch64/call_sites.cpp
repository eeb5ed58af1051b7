// Finds a frame's return address, and decodes the call before it.
#include <unwind.h>

#include <cstring>

#include "platform/unwinding.hpp"

namespace glstatewatch {
namespace {

using Instruction = std::uint32_t;

constexpr std::size_t kLinkRegister = 30;
constexpr Instruction kBtiC = 0xD503245F;
constexpr Instruction kBranchToX16 = 0xD61F0200;

// 0, which is no instruction, outside the code.
Instruction instruction_at(const Image& image, std::uintptr_t address) {
  Instruction instruction = 0;
  if (image.holds(address, sizeof instruction, &Segment::code))
    std::memcpy(&instruction, reinterpret_cast<const void*>(address), sizeof instruction);
  return instruction;
}

std::int64_t sign_extended(std::uint64_t field, unsigned bits) {
  return static_cast<std::int64_t>(field << (64 - bits)) >> (64 - bits);
}

// Where the linker's code at `address` leads: a PLT entry, or a veneer for a call beyond 128 MiB. Else 0.
std::uintptr_t destination_of_linker_stub(const Image& image, std::uintptr_t address) {
  if (instruction_at(image, address) == kBtiC) address += sizeof(Instruction);
  const Instruction first = instruction_at(image, address);
  if ((first & 0x9F00001FU) != 0x90000010) return 0;  // adrp x16, page
  const std::int64_t pages = sign_extended(((first >> 5U) << 2U) | ((first >> 29U) & 3U), 21);
  const std::uintptr_t page = (address & ~std::uintptr_t{0xFFF}) + (pages * 0x1000);
  const Instruction second = instruction_at(image, address + sizeof(Instruction));
  const std::uintptr_t offset = (second >> 10U) & 0xFFFU;
  const Instruction without_offset = second & 0xFFC003FFU;
  if (without_offset == 0xF9400211) {  // ldr x17, [x16, offset * 8]
    const auto* slot = reinterpret_cast<const std::uintptr_t*>(page) + offset;
    return image.holds(reinterpret_cast<std::uintptr_t>(slot), sizeof *slot) ? *slot : 0;
  }
  const bool is_veneer = without_offset == 0x91000210 &&  // add x16, x16, offset
                         instruction_at(image, address + (2 * sizeof(Instruction))) == kBranchToX16;
  return is_veneer ? page + offset : 0;
}

}  // namespace

Link link_into(_Unwind_Context* frame) {
  // No accessor says where a register was saved. libgcc's context begins with those addresses, and keeps that
  // layout because its releases pass contexts to each other.
  const std::uintptr_t* slot = reinterpret_cast<const std::uintptr_t* const*>(frame)[kLinkRegister];
  const auto* place = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(frame)) - 1;
  return {slot, _Unwind_GetIP(frame), slot == nullptr ? 0 : place - slot};
}

std::uintptr_t callee_before(const Image& image, std::uintptr_t return_address) {
  const std::uintptr_t call = return_address - sizeof(Instruction);
  const Instruction instruction = instruction_at(image, call);
  if ((instruction & 0xFC000000U) != 0x94000000) return 0;  // bl
  std::uintptr_t target = call + (sign_extended(instruction, 26) * sizeof(Instruction));
  // A veneer may lead to a PLT entry.
  for (int stubs = 0; stubs < 2; ++stubs) {
    const std::uintptr_t next = destination_of_linker_stub(image, target);
    if (next == 0) break;
    target = next;
  }
  const bool is_other_stub = image.holds(target, 1) && function_before(target + 1) != target;
  return is_other_stub ? 0 : target;
}

}  // namespace glstatewatch
