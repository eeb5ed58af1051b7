// Chooses the folder of the CPU that is built for.
#pragma once

#if defined(__x86_64__)
#include "platform/x86_64/frame_layout.hpp"
#elif defined(__aarch64__)
#include "platform/aarch64/frame_layout.hpp"
#else
#error "The shim is not ported to this CPU"
#endif
