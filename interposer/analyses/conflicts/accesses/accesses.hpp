// Works out what a call reads and writes, from its uses in the table, its arguments and what is bound.
#pragma once

#include <vector>

#include "analyses/conflicts/access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

// Reads come first. Most of a draw's are left out unless `with_reads`, since they take long to find.
void find_accesses(Call& call, bool with_reads, std::vector<Access>& found);

}  // namespace glstatewatch
