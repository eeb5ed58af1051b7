/* Sizes and offsets on which the stubs and the C++ code agree. */
#pragma once

#define GLSTATEWATCH_STUB_SIZE 64
#define GLSTATEWATCH_UNRESOLVED 48 /* The offset in a stub of its way to the hook. */
#define GLSTATEWATCH_BANKS 4
#define GLSTATEWATCH_SITES 16384
#define GLSTATEWATCH_HOST_STACKS 4096

/* In an Arming. */
#define GLSTATEWATCH_INSIDE_BEGIN 0
#define GLSTATEWATCH_FOR_HOST 8
#define GLSTATEWATCH_KEYS 16
#define GLSTATEWATCH_FLAGS 272

/* In HostStacks. */
#define GLSTATEWATCH_STACKS 16

#if defined(__aarch64__)
#define GLSTATEWATCH_CODE_ALIGNMENT_BITS 2 /* Always clear in a return address, so no index uses them. */
#define GLSTATEWATCH_LINK_SIZE 24
#else
#define GLSTATEWATCH_CODE_ALIGNMENT_BITS 0
#define GLSTATEWATCH_LINK_SIZE 16
#endif
