#include "process/stack.hpp"

#include <unwind.h>

#include <cstring>
#include <string_view>

#include "platform/definitions.hpp"

namespace glstatewatch {
namespace {

constexpr std::size_t kMostFrames = 96;

template <class Number>
Number peek(std::uintptr_t address) {
  Number number;
  std::memcpy(&number, reinterpret_cast<const void*>(address), sizeof number);
  return number;
}

bool code_is(const Mapping& mapping, std::uintptr_t address, std::string_view bytes,
             std::size_t operand = 0) {
  return mapping.holds(address, bytes.size() + operand, &Segment::code) &&
         std::memcmp(reinterpret_cast<const void*>(address), bytes.data(), bytes.size()) == 0;
}

// The address in the last four bytes of the instruction that ends here.
std::uintptr_t relative_to(std::uintptr_t end) { return end + peek<std::int32_t>(end - 4); }

// 0 without unwind information.
std::uintptr_t function_before(std::uintptr_t address) {
  return reinterpret_cast<std::uintptr_t>(_Unwind_FindEnclosingFunction(reinterpret_cast<void*>(address)));
}

// The function that the instruction before a return address calls, or 0 if that is decided at run time.
std::uintptr_t callee_before(const Mapping& mapping, std::uintptr_t return_address) {
  if (code_is(mapping, return_address - 6, "\xFF\x15", 4)) {  // call *slot(%rip), as -fno-plt makes
    const std::uintptr_t slot = relative_to(return_address);
    return mapping.holds(slot, sizeof slot, &Segment::constant) ? peek<std::uintptr_t>(slot) : 0;
  }
  if (!code_is(mapping, return_address - 5, "\xE8", 4)) return 0;
  const std::uintptr_t target = relative_to(return_address);
  std::uintptr_t jump = target;
  if (code_is(mapping, jump, "\xF3\x0F\x1E\xFA")) jump += 4;  // endbr64
  if (code_is(mapping, jump, "\xF2")) jump += 1;              // bnd
  if (code_is(mapping, jump, "\xFF\x25", 4) && mapping.holds(relative_to(jump + 6), sizeof jump)) {
    return peek<std::uintptr_t>(relative_to(jump + 6));  // A PLT entry.
  }
  // The byte may have been part of another instruction.
  return mapping.holds(target, 1, &Segment::code) && function_before(target + 1) == target ? target : 0;
}

StackFrame frame_at(std::uintptr_t address, const Mapping* mapping) {
  return mapping == nullptr ? StackFrame{nullptr, address, false, {}}
                            : StackFrame{mapping->module, address - mapping->bias, false, {}};
}

std::vector<Link> links_from(const std::uintptr_t* return_slot) {
  std::vector<Link> links{{return_slot, *return_slot}};
  struct Walk {
    std::vector<Link>& links;
    bool past_hook = false;
  } walk{links};
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        Walk& state = *static_cast<Walk*>(data);
        const Link link{reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(context)) - 1,
                        _Unwind_GetIP(context)};
        if (!state.past_hook) {
          state.past_hook = link == state.links.front();
          return _URC_NO_REASON;
        }
        // A signal's frame keeps the address elsewhere.
        if (link.value == 0 || *link.slot != link.value || state.links.size() == kMostFrames)
          return _URC_NORMAL_STOP;
        state.links.push_back(link);
        return _URC_NO_REASON;
      },
      &walk);
  return links;
}

}  // namespace

std::optional<Symbol> StackFrame::symbol() const {
  return module == nullptr ? std::nullopt : module->symbol_at(tail_call ? offset : offset - 1);
}

Stack unwind_from(const std::uintptr_t* return_slot) {
  Stack stack{links_from(return_slot), {}, false, {}};
  std::uintptr_t inner_function = 0;
  for (const Link& link : stack.links) {
    if (!stack.frames.empty()) stack.frames.back().entered_by = link;
    const Mapping* mapping = mapping_at(link.value - 1);
    // A callee that is not the frame below has left by a tail call.
    const std::uintptr_t callee = mapping == nullptr ? 0 : callee_before(*mapping, link.value);
    if (callee != 0 && callee != inner_function && !is_in_shim(reinterpret_cast<const void*>(callee))) {
      StackFrame& frame = stack.frames.emplace_back(frame_at(callee, mapping_at(callee)));
      frame.tail_call = true;
      frame.entered_by = link;
    }
    stack.frames.push_back(frame_at(link.value, mapping));
    inner_function = function_before(link.value);
  }
  stack.cut_short = inner_function == 0;
  return stack;
}

}  // namespace glstatewatch
