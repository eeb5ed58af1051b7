#include "platform/unwinding.hpp"

#include <unwind.h>

#include "platform/cpu.hpp"

namespace glstatewatch {

std::uintptr_t function_before(std::uintptr_t address) {
  return reinterpret_cast<std::uintptr_t>(_Unwind_FindEnclosingFunction(reinterpret_cast<void*>(address)));
}

std::vector<Link> links_from(const std::uintptr_t* return_slot) {
  constexpr std::size_t kMostFrames = 96;
  std::vector<Link> links{{return_slot, *return_slot}};
  struct Walk {
    std::vector<Link>& links;
    bool past_hook = false;
  } walk{links};
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        Walk& state = *static_cast<Walk*>(data);
        const Link link{cpu::return_slot_below(_Unwind_GetCFA(context)), _Unwind_GetIP(context)};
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

}  // namespace glstatewatch
