// Standard output and standard error.
#pragma once

#include <cstdio>
#include <string_view>

namespace glstatewatch::cli {

bool wants_colour(std::FILE* stream);

// Throws if the text did not all reach standard output.
void print(std::string_view text);

// A line on standard error, under the program's name.
void tell(std::string_view message);

}  // namespace glstatewatch::cli
