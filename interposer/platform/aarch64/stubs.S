/* Every GL, GLX and EGL function, for AArch64. A stub jumps straight on to the real function unless the
 * thread has armed it. platform/arming.hpp and calls/routes.hpp describe the data.
 *
 * Whatever is reached through a register begins with a landing pad, and jumps go through x16, which the landing
 * pad of a function accepts. A return address is signed while it is on the stack. */
#include "call_counts.h"
#include "platform/stub_layout.h"

#define LAST_PRIMITIVE_MODE 0xE

.macro LOAD_THREAD_LOCAL to, name
  mrs \to, tpidr_el0
  adrp x17, :gottprel:\name
  ldr x17, [x17, :gottprel_lo12:\name]
  ldr \to, [\to, x17]
.endm

.macro ADDRESS_OF to, name
  adrp \to, \name
  add \to, \to, :lo12:\name
.endm

.macro SIGN_RETURN_ADDRESS
  paciasp
  .cfi_negate_ra_state
.endm

.macro CHECK_RETURN_ADDRESS
  autiasp
  .cfi_negate_ra_state
.endm

.macro PUSH_FRAME bytes
  SIGN_RETURN_ADDRESS
  stp x29, x30, [sp, -\bytes]!
  .cfi_def_cfa_offset \bytes
  .cfi_offset x29, -\bytes
  .cfi_offset x30, 8 - \bytes
  mov x29, sp
.endm

.macro POP_FRAME bytes
  ldp x29, x30, [sp], \bytes
  .cfi_restore x29
  .cfi_restore x30
  .cfi_def_cfa sp, 0
  CHECK_RETURN_ADDRESS
.endm

.macro BODY route, behaviour, kind
2:
  bti c
  LOAD_THREAD_LOCAL x9, glstatewatch_arming
  mov w11, \route
  movk w11, \behaviour, lsl 16
  ldrb w10, [x9, GLSTATEWATCH_FLAGS + \behaviour]
.ifc \kind, plain
  cbnz w10, 1f
  adrp x16, glstatewatch_routes + 8 * \route
  ldr x16, [x16, :lo12:glstatewatch_routes + 8 * \route]
  br x16
.else
  b \kind
.endif
.org 2b + GLSTATEWATCH_UNRESOLVED
/* An exported stub's route leads here until the real function is known. */
  bti c
  b hook
1: /* Too far for a conditional branch. */
  b \kind
.endm

.text
.balign GLSTATEWATCH_STUB_SIZE
.globl glstatewatch_stubs
.hidden glstatewatch_stubs
glstatewatch_stubs:
.cfi_startproc

/* The first bank is exported. The others are handed out by dlsym and GetProcAddress. */
.macro STUB name, number, behaviour, kind, floats
.balign GLSTATEWATCH_STUB_SIZE
.if bank == 0
.globl \name
.type \name, %function
\name:
.endif
  BODY (bank*GLSTATEWATCH_FUNCTIONS+\number), \behaviour, \kind
.if bank == 0
.size \name, . - \name
.endif
.endm

.set bank, 0
.rept GLSTATEWATCH_BANKS
#include "stub_list.inc"
.set bank, bank + 1
.endr

/* These go on from a stub, with the arming in x9, the flag in w10, and the behaviour and route in w11. */
.macro UNLESS_PASSED_SITE elsewhere
  ADDRESS_OF x12, glstatewatch_passed_sites
  lsr x13, x30, GLSTATEWATCH_CODE_ALIGNMENT_BITS
  and x13, x13, GLSTATEWATCH_SITES - 1
  ldr x12, [x12, x13, lsl 3]
  cmp x12, x30
  b.ne \elsewhere
.endm
begin:
  cbz w10, 1f
  cmp w10, GLSTATEWATCH_ALWAYS
  b.eq repeat
  cmp w10, GLSTATEWATCH_BY_SITE
  b.ne hook
  UNLESS_PASSED_SITE hook
1:
  ldr x12, [x9, GLSTATEWATCH_INSIDE_BEGIN]
  cmp w0, LAST_PRIMITIVE_MODE
  cset w13, ls
  strb w13, [x12]
  b forward
end:
  cmp w10, GLSTATEWATCH_ALWAYS
  b.eq repeat
  cbnz w10, hook
  ldr x12, [x9, GLSTATEWATCH_INSIDE_BEGIN]
  strb wzr, [x12]
  b forward
plain:
  cmp w10, GLSTATEWATCH_ALWAYS
  ccmp w10, GLSTATEWATCH_LINE, 4, ne
  b.eq repeat
  cmp w10, GLSTATEWATCH_GUEST_PASSES
  b.hi by_key
  b.eq unless_guest
  cmp w10, GLSTATEWATCH_BY_SITE
  b.ne unless_host
  UNLESS_PASSED_SITE hook
  b forward
unless_guest:
  LOAD_THREAD_LOCAL x12, glstatewatch_guest_sites
  sub x15, sp, 8 /* Where the hook would copy the return address. */
  mov w14, GLSTATEWATCH_DEPTH_FACTOR & 0xFFFF
  movk w14, GLSTATEWATCH_DEPTH_FACTOR >> 16, lsl 16
  madd x15, x15, x14, x30
  ldr x14, [x12, GLSTATEWATCH_VISIT]
  eor x15, x15, x14
  lsr x13, x15, GLSTATEWATCH_CODE_ALIGNMENT_BITS
  and x13, x13, GLSTATEWATCH_GUEST_SITE_COUNT - 1
  add x13, x12, x13, lsl 3
  ldr x13, [x13, GLSTATEWATCH_GUEST_SITES]
  cmp x13, x15
  b.ne repeat
  ldp x14, x16, [x12]
  mov x15, x30 /* Only x30 can be stripped of a signature on every CPU. */
  .cfi_register x30, x15
  ldr x30, [x14]
  xpaclri
  cmp x30, x16
  mov x30, x15
  .cfi_restore x30
  b.ne repeat
  b forward
by_key:
  and w12, w0, 0xFF
  ldrb w12, [x9, x12]
  tst w10, w12
  b.ne hook
forward:
  ADDRESS_OF x16, glstatewatch_routes
  add x16, x16, w11, uxth 3
  ldr x16, [x16]
  br x16

/* Under --library and --function, a call from a stack that is known to be the host's goes on with
 * the arming that it would have without them. */
unless_host:
  LOAD_THREAD_LOCAL x12, glstatewatch_host_stacks
  adrp x13, glstatewatch_unloadings
  ldr w13, [x13, :lo12:glstatewatch_unloadings]
  ldr w14, [x12], GLSTATEWATCH_STACKS
  cmp w13, w14
  b.ne hook
  sub x15, sp, 8 /* Where the hook would copy the return address. */
  eor x13, x15, x30
  lsr x13, x13, GLSTATEWATCH_CODE_ALIGNMENT_BITS
  and x13, x13, GLSTATEWATCH_HOST_STACKS - 1
  add x12, x12, x13, lsl GLSTATEWATCH_HOST_SITE_SIZE_BITS
  ldp x14, x16, [x12]
  cmp x14, x15
  ccmp x16, x30, 0, eq
  b.ne hook
  ldr x12, [x12, 16]
  mov x15, x30 /* Only x30 can be stripped of a signature on every CPU. */
  .cfi_register x30, x15
1:
  ldp x14, x16, [x12], GLSTATEWATCH_LINK_SIZE
  ldr x30, [x14]
  xpaclri
  cmp x30, x16
  b.eq 1b
  cmp x30, GLSTATEWATCH_END_OF_LINKS
  mov x30, x15
  .cfi_restore x30
  b.ne hook
  ldr x9, [x9, GLSTATEWATCH_FOR_HOST]
  add x12, x9, x11, lsr 16
  ldrb w10, [x12, GLSTATEWATCH_FLAGS]
  cbnz w10, plain
  b forward

#include "platform/aarch64/repetition.inc"

/* Lays the arguments out as a CallFrame, above a frame record. The hook returns where to jump, or null if it
 * made the call itself. */
hook:
  mov x15, x30
  PUSH_FRAME 160
  stp x0, x1, [sp, 16]
  stp x2, x3, [sp, 32]
  stp x4, x5, [sp, 48]
  stp x6, x7, [sp, 64]
  stp d0, d1, [sp, 80]
  stp d2, d3, [sp, 96]
  stp d4, d5, [sp, 112]
  stp d6, d7, [sp, 128]
  str x15, [sp, 152]
  add x0, sp, 16
  mov w1, w11
  bl glstatewatch_hook
  mov x16, x0
  ldp x0, x1, [sp, 16]
  ldp x2, x3, [sp, 32]
  ldp x4, x5, [sp, 48]
  ldp x6, x7, [sp, 64]
  ldp d0, d1, [sp, 80]
  ldp d2, d3, [sp, 96]
  ldp d4, d5, [sp, 112]
  ldp d6, d7, [sp, 128]
  ldr x9, [sp, 144]
  POP_FRAME 160
  cbz x16, 1f
  br x16
1:
  mov x0, x9
  ret
.cfi_endproc

/* Ends in a jump, so that RTLD_NEXT and RTLD_DEFAULT still see the program as the caller. */
.globl dlsym
.type dlsym, %function
dlsym:
  .cfi_startproc
  bti c
  mov x2, x30
  PUSH_FRAME 32
  stp x0, x1, [sp, 16]
  bl glstatewatch_route_dlsym
  mov x16, x1
  mov x9, x0
  ldp x0, x1, [sp, 16]
  POP_FRAME 32
  cbz x16, 1f
  br x16
1:
  mov x0, x9
  ret
  .cfi_endproc
.size dlsym, . - dlsym

/* Calls `work(argument)` on the stack that ends at `top`. Unwinders find the way back through x29, and the
 * second name tells gdb that the stack may jump here. */
.globl glstatewatch_call_on_stack
.hidden glstatewatch_call_on_stack
glstatewatch_call_on_stack:
  .cfi_startproc
  bti c
  b __morestack
  .cfi_endproc
.type __morestack, %function
__morestack:
  .cfi_startproc
  PUSH_FRAME 16
  .cfi_def_cfa_register x29
  mov sp, x2
  blr x1
  mov sp, x29
  POP_FRAME 16
  ret
  .cfi_endproc
.size __morestack, . - __morestack

.data
.balign 8
.globl glstatewatch_routes
.hidden glstatewatch_routes
glstatewatch_routes:
.set function, 0
.rept GLSTATEWATCH_FUNCTIONS
  .quad glstatewatch_stubs + GLSTATEWATCH_STUB_SIZE * function + GLSTATEWATCH_UNRESOLVED
.set function, function + 1
.endr
  .zero 8 * GLSTATEWATCH_FUNCTIONS * (GLSTATEWATCH_BANKS - 1)

/* The linker asks for branch protection only if every object has this note. */
.section .note.gnu.property, "a"
.balign 8
  .long 4, 16, 5 /* The sizes of the name and of the property, and NT_GNU_PROPERTY_TYPE_0. */
  .asciz "GNU"
  .long 0xC0000000, 4, 3, 0 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND, its size, BTI and PAC, and padding. */

.section .note.GNU-stack, "", %progbits
