// Seeded random GL calls. They change only what readings.hpp reads, and some are invalid on purpose.
#pragma once

#include "gl.hpp"

namespace oracle {

// Seeds the calls, and makes the host's objects.
void prepare(unsigned seed);

GLuint below(GLuint limit);

// Calls that set one draw buffer or viewport are optional, since the watcher changes path when it sees one.
void call_at_random(GLuint count, bool with_single_indices);

// Changes some state, draws, and puts the state back.
void draw_tidily();

}  // namespace oracle
