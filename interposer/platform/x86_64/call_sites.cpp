// Finds a frame's return address, and decodes the call before it.
#include <unwind.h>

#include <cstring>
#include <string_view>

#include "platform/unwinding.hpp"

namespace glstatewatch {
namespace {

template <class Number>
Number peek(std::uintptr_t address) {
  Number number;
  std::memcpy(&number, reinterpret_cast<const void*>(address), sizeof number);
  return number;
}

bool code_is(const Image& image, std::uintptr_t address, std::string_view bytes, std::size_t operand = 0) {
  return image.holds(address, bytes.size() + operand, &Segment::code) &&
         std::memcmp(reinterpret_cast<const void*>(address), bytes.data(), bytes.size()) == 0;
}

// The address in the last four bytes of the instruction that ends here.
std::uintptr_t relative_to(std::uintptr_t end) { return end + peek<std::int32_t>(end - 4); }

}  // namespace

Link link_into(_Unwind_Context* frame) {
  return {reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(frame)) - 1, _Unwind_GetIP(frame)};
}

std::uintptr_t callee_before(const Image& image, std::uintptr_t return_address) {
  if (code_is(image, return_address - 6, "\xFF\x15", 4)) {  // call *slot(%rip), as -fno-plt makes
    const std::uintptr_t slot = relative_to(return_address);
    return image.holds(slot, sizeof slot, &Segment::constant) ? peek<std::uintptr_t>(slot) : 0;
  }
  if (!code_is(image, return_address - 5, "\xE8", 4)) return 0;
  const std::uintptr_t target = relative_to(return_address);
  std::uintptr_t jump = target;
  if (code_is(image, jump, "\xF3\x0F\x1E\xFA")) jump += 4;  // endbr64
  if (code_is(image, jump, "\xF2")) jump += 1;              // bnd
  if (code_is(image, jump, "\xFF\x25", 4) && image.holds(relative_to(jump + 6), sizeof jump)) {
    return peek<std::uintptr_t>(relative_to(jump + 6));  // A PLT entry.
  }
  // The byte may have been part of another instruction.
  return image.holds(target, 1, &Segment::code) && function_before(target + 1) == target ? target : 0;
}

}  // namespace glstatewatch
