// The summary's lines on who shares the context.
#pragma once

#include <string>
#include <vector>

#include "report/verdict.hpp"

namespace glstatewatch::report {

// Host, guests, and the options that select the same guests.
std::vector<std::string> parties_watched(const Report& report, FailOn fail_on);

// For a report of --auto with no region: a clause, and what to do about it.
std::string why_there_is_no_guest(const Report& report);
std::vector<std::string> advice_for_no_guest(const Report& report);

// For a report with no selection.
std::vector<std::string> what_auto_would_watch(const Report& report);

}  // namespace glstatewatch::report
