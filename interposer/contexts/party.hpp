#pragma once

#include <cstdint>

namespace glstatewatch {

// Who made a call.
enum class Party : std::uint8_t { host, sdk };

}  // namespace glstatewatch
