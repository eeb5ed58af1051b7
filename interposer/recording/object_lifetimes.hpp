// Follows the creation and deletion of objects.
#pragma once

#include "access.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

// For the roles from `generate` to `delete_lists`, and for `bind` and `use_program` inside a region.
void follow_objects(Call& call, table::Units& units);

// Outside the core profile, binding an unused name creates an object.
void follow_bind(Call& call);

// What glObjectLabel gave the object, if anything.
std::string label_of(const table::Driver& driver, ObjectType type, std::uint64_t name);

}  // namespace glstatewatch
