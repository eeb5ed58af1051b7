// What to do about a program that used GL, but in which no region was seen.
#pragma once

#include <string>
#include <vector>

#include "report/model.hpp"

namespace glstatewatch::report {

// Printable lines: commands that have not been tried, or the reason why no selection gives a verdict.
std::vector<std::string> advice_for_no_region(const Report& report);

// The `run` command for the report's first process, with these options.
std::string command_with(const std::vector<std::string>& options, const Report& report);

}  // namespace glstatewatch::report
