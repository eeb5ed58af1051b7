// Follows the creation and deletion of objects.
#pragma once

#include "access.hpp"
#include "watch/call.hpp"

namespace glstatewatch {

// For the roles from `generate` to `delete_lists`, and for `bind` and `use_program` inside a region.
void follow_objects(Call& call, table::Units& units);

// What glObjectLabel gave the object, if anything.
std::string label_of(const table::Driver& driver, ObjectType type, std::uint64_t name);

}  // namespace glstatewatch
