/* In place of the generated one, for the functions in stub_list.inc. */
#pragma once

#define GLSTATEWATCH_FUNCTIONS 4
#define GLSTATEWATCH_BEHAVIOURS 4
