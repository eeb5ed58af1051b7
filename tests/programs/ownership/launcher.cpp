#include "cases.hpp"
#include "parts.hpp"

CASE(unmarked_set_up) { run_engine(false, false); }
CASE(marked_set_up) { run_engine(true, false); }
CASE(engine_texture_edited) { run_engine(true, true); }
