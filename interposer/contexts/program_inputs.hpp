// What a linked program reads: its samplers and uniform blocks.
#pragma once

#include <vector>

#include "contexts/context.hpp"

namespace glstatewatch {

// Asks the driver once for each link.
const ProgramInputs& inputs_of(Context& context, GLuint program);

// Of the pipeline that is bound, if any.
std::vector<GLuint> programs_in_pipeline(const table::Driver& driver);

}  // namespace glstatewatch
