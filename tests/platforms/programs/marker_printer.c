/* Stands in for the shim, also on CPUs that it is not ported to. */
#include <stdio.h>

void glstatewatch_begin(const char* name) { printf("%s(", name); }
void glstatewatch_end(void) { printf(") "); }
