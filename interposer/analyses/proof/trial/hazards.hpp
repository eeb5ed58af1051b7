// What makes repeating a call unsafe. These throw Unprovable.
#pragma once

#include "analyses/proof/trial/override.hpp"

namespace glstatewatch::proof {

// The context can copy a target, and nothing counts, captures or skips what is drawn.
void require_quiet_context(const Context& context);

// The shaders in use write nothing but pixels.
void require_pure_shaders(const table::Driver& driver);

// Writing the value that it should have, and then this one again, is harmless.
void require_healable(const table::Driver& driver, const Dispute& dispute);

// Whether it is a program or vertex array where none should be, in a context that cannot do without.
bool is_indispensable(const table::Driver& driver, const Dispute& dispute);

// Whether no trial can ever decide on this row.
bool is_beyond_proof(const table::Row& row);

}  // namespace glstatewatch::proof
