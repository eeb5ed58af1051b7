#include "platform/unwinding.hpp"

#include <unwind.h>

#include <cstdlib>

namespace glstatewatch {

std::uintptr_t function_before(std::uintptr_t address) {
  return reinterpret_cast<std::uintptr_t>(_Unwind_FindEnclosingFunction(reinterpret_cast<void*>(address)));
}

std::vector<Link> links_from(const std::uintptr_t* return_slot, std::size_t most) {
  std::vector<Link> links{{return_slot, *return_slot}};
  struct Walk {
    std::vector<Link>& links;
    std::size_t most;
    bool past_hook = false;
  } walk{links, most};
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        Walk& state = *static_cast<Walk*>(data);
        const Link link = link_into(context);
        if (!state.past_hook) {
          state.past_hook = link == state.links.front();
          return _URC_NO_REASON;
        }
        // A signal's frame keeps the address elsewhere.
        int by_signal = 0;
        _Unwind_GetIPInfo(context, &by_signal);
        if (by_signal != 0 || link.value == 0 || link.slot == nullptr || !link.is_unchanged() ||
            state.links.size() == state.most)
          return _URC_NORMAL_STOP;
        state.links.push_back(link);
        return _URC_NO_REASON;
      },
      &walk);
  return links;
}

bool will_return_to(std::uintptr_t address) {
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& wanted = *static_cast<std::uintptr_t*>(data);
        if (_Unwind_GetIP(context) != wanted || wanted == 0) return _URC_NO_REASON;
        wanted = 0;
        return _URC_NORMAL_STOP;
      },
      &address);
  return address == 0;
}

Interrupted what_is_interrupted() {
  Interrupted found = Interrupted::nothing;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* data) {
        auto& so_far = *static_cast<Interrupted*>(data);
        int by_signal = 0;
        _Unwind_GetIPInfo(context, &by_signal);
        if (by_signal != 0) so_far = Interrupted::something;
        const auto is_this_frame = [&](auto* function) {
          return reinterpret_cast<std::uintptr_t>(function) == _Unwind_GetRegionStart(context);
        };
        const bool allocates = is_this_frame(&malloc) || is_this_frame(&calloc) || is_this_frame(&realloc) ||
                               is_this_frame(&free) || is_this_frame(&posix_memalign) ||
                               is_this_frame(&aligned_alloc);
        if (so_far == Interrupted::nothing || !allocates) return _URC_NO_REASON;
        so_far = Interrupted::allocator;
        return _URC_NORMAL_STOP;
      },
      &found);
  return found;
}

}  // namespace glstatewatch
