// Walks the stack, and reads the calls on it.
#pragma once

#include <cstdint>
#include <vector>

#include "platform/loader.hpp"

struct _Unwind_Context;

namespace glstatewatch {

// From the function that will return through `return_slot`, outward. Takes microseconds.
std::vector<Link> links_from(const std::uintptr_t* return_slot, std::size_t most);

// Whether a frame of this thread, also beyond a signal's, will return to the address.
bool will_return_to(std::uintptr_t address);

// What a signal has interrupted, if this thread is in its handler. It allocates nothing.
enum class Interrupted : std::uint8_t { nothing, something, allocator };
Interrupted what_is_interrupted();

// The start of the function that holds the byte before `address`; 0 without unwind information.
std::uintptr_t function_before(std::uintptr_t address);

// Each CPU's folder defines the rest.

// By which the callee of the unwinder's frame returns. The slot is null if the address was never saved.
Link link_into(_Unwind_Context* frame);

// The function that the instruction before a return address calls, or 0 if that is decided at run time.
std::uintptr_t callee_before(const Image& image, std::uintptr_t return_address);

}  // namespace glstatewatch
