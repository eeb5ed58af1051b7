// Lines on stderr that start with "glstatewatch".
#pragma once

#include <cstdint>
#include <string_view>

namespace glstatewatch {

enum class Level : std::uint8_t { debug, info, warning, error };

void log(Level level, std::string_view line);

}  // namespace glstatewatch
