// What a linked program reads: its samplers and uniform blocks.
#pragma once

#include <string>
#include <vector>

#include "contexts/context.hpp"

namespace glstatewatch {

struct ProgramInputs {
  struct Sampler {
    GLint location;
    SettingNumber binding;
  };
  bool known = false;
  std::string built_ins;  // The names of its fixed-function uniforms and attributes, end to end.
  bool has_attributes = false;
  bool has_both_stages = false;  // Vertex and fragment. Known only where there is a fixed function.
  GLint blocks = 0;
  std::vector<Sampler> samplers;
  std::vector<GLint> images;      // Their locations.
  std::vector<GLint> attributes;  // Likewise.
};

// Asks the driver once for each link.
const ProgramInputs& inputs_of(Context& context, GLuint program);

// Of the pipeline that is bound, if any.
std::vector<GLuint> programs_in_pipeline(const table::Driver& driver);

}  // namespace glstatewatch
