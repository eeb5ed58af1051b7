// Keeps a draw with healed state from reading memory that is not there.
#pragma once

#include <vector>

#include "calls/invocation.hpp"
#include "driver.hpp"

namespace glstatewatch::proof {

// All that decides which of the program's memory a draw reads.
struct VertexSource {
  struct Array {
    std::uintptr_t pointer = 0;
    std::size_t stride = 0;
    std::size_t bytes = 0;  // Of one element.
    Word divisor = 0;

    bool operator==(const Array&) const = default;
  };

  std::vector<Array> client_arrays;
  GLuint element_buffer = 0;
  std::vector<Word> restart;
};

bool draws_arrays(const Invocation& call);

VertexSource vertex_source(const table::Driver& driver);

// Throws Unprovable unless the call can be made with the source `now`, given that it can with `as_drawn`.
void require_readable(const Invocation& call, const VertexSource& now, const VertexSource& as_drawn);

}  // namespace glstatewatch::proof
