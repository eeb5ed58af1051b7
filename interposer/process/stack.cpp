#include "process/stack.hpp"

#include "platform/definitions.hpp"
#include "platform/own_stack.hpp"
#include "platform/unwinding.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

StackFrame frame_at(std::uintptr_t address, const Mapping* mapping) {
  return mapping == nullptr ? StackFrame{nullptr, address, false, {}}
                            : StackFrame{mapping->module, address - mapping->bias, false, {}};
}

// The C library's frames below main or a thread's function are there whenever that function is.
void drop_start_up_links(Stack& stack) {
  const auto is_in_c_library = [](const Link& link) {
    const auto mapping = mapping_at(link.value - 1);
    return mapping != nullptr && mapping->module->name.starts_with("libc.so");
  };
  const auto last = stack.links.end() - 1;
  auto first = last;
  while (first - stack.links.begin() > 1 && is_in_c_library(first[-1])) --first;
  if (first != last) stack.links.erase(first, stack.links.end());
}

}  // namespace

std::optional<Symbol> StackFrame::symbol() const {
  return module == nullptr ? std::nullopt : module->symbol_at(tail_call ? offset : offset - 1);
}

Stack unwind_from(const std::uintptr_t* return_slot) {
  Stack stack;
  const bool on_fiber = !thread_stack.holds(return_slot) && thread_stack.size != 0;
  const std::size_t most = on_fiber || options().selects_code() ? Stack::kMostFrames : Stack::kFramesForBlame;
  stack.links = links_from(return_slot, most);
  stack.too_deep = stack.links.size() == most;
  if (on_fiber) stack.fiber = stack.links.back().place();
  std::uintptr_t inner_function = 0;
  for (const Link& link : stack.links) {
    if (!stack.frames.empty()) stack.frames.back().entered_by = link;
    stack.inside_shim = stack.inside_shim || is_in_shim(reinterpret_cast<const void*>(link.value));
    const auto mapping = mapping_at(link.value - 1);
    // A callee that is not the frame below has left by a tail call.
    const std::uintptr_t callee = mapping == nullptr ? 0 : callee_before(*mapping, link.value);
    if (callee != 0 && callee != inner_function && !is_in_shim(reinterpret_cast<const void*>(callee))) {
      StackFrame& frame = stack.frames.emplace_back(frame_at(callee, mapping_at(callee).get()));
      frame.tail_call = true;
      frame.entered_by = link;
    }
    stack.frames.push_back(frame_at(link.value, mapping.get()));
    inner_function = function_before(link.value);
  }
  stack.cut_short = inner_function == 0;
  if (!stack.cut_short && !stack.too_deep && !on_fiber) drop_start_up_links(stack);
  return stack;
}

}  // namespace glstatewatch
