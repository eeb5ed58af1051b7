/* Sizes on which the stubs and the C++ code agree. */
#pragma once

#define GLSTATEWATCH_STUB_SIZE 64
#define GLSTATEWATCH_UNRESOLVED 48 /* The offset in a stub of its way to the hook. */
#define GLSTATEWATCH_BANKS 4
#define GLSTATEWATCH_RENDER_SITES 16384
#define GLSTATEWATCH_HOST_STACKS 4096
