#include "process/stack.hpp"

#include "platform/definitions.hpp"
#include "platform/unwinding.hpp"

namespace glstatewatch {
namespace {

StackFrame frame_at(std::uintptr_t address, const Mapping* mapping) {
  return mapping == nullptr ? StackFrame{nullptr, address, false, {}}
                            : StackFrame{mapping->module, address - mapping->bias, false, {}};
}

}  // namespace

std::optional<Symbol> StackFrame::symbol() const {
  return module == nullptr ? std::nullopt : module->symbol_at(tail_call ? offset : offset - 1);
}

Stack unwind_from(const std::uintptr_t* return_slot) {
  Stack stack;
  stack.links = links_from(return_slot);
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
