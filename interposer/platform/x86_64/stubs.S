/* Every GL, GLX and EGL function, for x86-64. A stub jumps straight on to the real function unless the
 * thread has armed it. platform/arming.hpp and calls/routes.hpp describe the data. */
#include "call_counts.h"
#include "platform/stub_layout.h"

#define TO_THE_HOOK 0xFF /* In place of a flag. */
#define LAST_PRIMITIVE_MODE 0xE

.macro LOAD_ARMING
  movq glstatewatch_arming@gottpoff(%rip), %rax
  movq %fs:(%rax), %rax
.endm

.macro BODY route, behaviour, kind, floats
2:
  LOAD_ARMING
  movzbl GLSTATEWATCH_FLAGS + \behaviour(%rax), %r10d
  testl %r10d, %r10d
  jnz 1f
.ifnc \kind, plain
  movq GLSTATEWATCH_INSIDE_BEGIN(%rax), %rax
.endif
.ifc \kind, begin
  cmpl $LAST_PRIMITIVE_MODE, %edi
  setbe (%rax)
.endif
.ifc \kind, end
  movb $0, (%rax)
.endif
3:
  jmp *glstatewatch_routes + 8 * \route(%rip)
1:
.ifc \kind, plain
  cmpl $GLSTATEWATCH_FIRST_KEY_BIT, %r10d
  jb 4f
  movb %dil, %al
  testb %r10b, (%rax)
  jz 3b
.else
  jmp 4f
.endif
.org 2b + GLSTATEWATCH_UNRESOLVED, 0x90
/* An exported stub's route leads here until the real function is known. */
  movb $TO_THE_HOOK, %r10b
4:
  movl $(\behaviour << 16 | \route), %r11d
.ifc \kind\floats, plain0
  jmp plain_without_floats
.else
  jmp \kind
.endif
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
.type \name, @function
\name:
.endif
  BODY (bank*GLSTATEWATCH_FUNCTIONS+\number), \behaviour, \kind, \floats
.if bank == 0
.size \name, . - \name
.endif
.endm

.set bank, 0
.rept GLSTATEWATCH_BANKS
#include "stub_list.inc"
.set bank, bank + 1
.endr

/* These go on from a stub, with the arming in rax, the behaviour and route in r11, and the flag in r10. */
.macro UNLESS_PASSED_SITE elsewhere
  movq %rax, -8(%rsp)
  movl (%rsp), %eax
  andl $(GLSTATEWATCH_SITES - 1), %eax
  leaq glstatewatch_passed_sites(%rip), %r10
  movq (%r10, %rax, 8), %r10
  movq -8(%rsp), %rax
  cmpq %r10, (%rsp)
  jne \elsewhere
.endm

/* Under --library and --function: goes to the hook unless the stack is known to be the host's. */
.macro UNLESS_HOSTS_STACK
  movq %rcx, %xmm8
  movq glstatewatch_host_stacks@gottpoff(%rip), %r10
  movq %fs:(%r10), %r10
  movl glstatewatch_unloadings(%rip), %ecx
  cmpl %ecx, (%r10)
  jne unknown_stack
  movl %esp, %ecx
  xorl (%rsp), %ecx
  andl $(GLSTATEWATCH_HOST_STACKS - 1), %ecx
  shll $GLSTATEWATCH_HOST_SITE_SIZE_BITS, %ecx
  addq %rcx, %r10
  cmpq %rsp, GLSTATEWATCH_STACKS(%r10)
  jne unknown_stack
  movq (%rsp), %rcx
  cmpq %rcx, GLSTATEWATCH_STACKS + 8(%r10)
  jne unknown_stack
  movq GLSTATEWATCH_STACKS + 16(%r10), %r10
3:
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movq \number * GLSTATEWATCH_LINK_SIZE(%r10), %rcx
  movq (%rcx), %rcx
  cmpq %rcx, \number * GLSTATEWATCH_LINK_SIZE + 8(%r10)
  jne 4f
.endr
  subq $(-8 * GLSTATEWATCH_LINK_SIZE), %r10
  jmp 3b
4:
  cmpq $GLSTATEWATCH_END_OF_LINKS, %rcx
  jne unknown_stack
  movq %xmm8, %rcx
.endm

.macro GO_ON_AS_HOST
  UNLESS_HOSTS_STACK
  movq GLSTATEWATCH_FOR_HOST(%rax), %rax
  movl %r11d, %r10d
  shrl $16, %r10d
  movzbl GLSTATEWATCH_FLAGS(%rax, %r10), %r10d
.endm

.macro FORWARD
  leaq glstatewatch_routes(%rip), %rax
  movzwl %r11w, %r10d
  jmp *(%rax, %r10, 8)
.endm

#include "platform/x86_64/repetition.inc"

begin:
  testl %r10d, %r10d
  jnz 2f
1:
  movq GLSTATEWATCH_INSIDE_BEGIN(%rax), %rax
  cmpl $LAST_PRIMITIVE_MODE, %edi
  setbe (%rax)
  FORWARD
2:
  cmpl $GLSTATEWATCH_ALWAYS, %r10d
  je begin_or_end
  cmpl $GLSTATEWATCH_HOST_GOES_ON, %r10d
  je 5f
  cmpl $GLSTATEWATCH_BY_SITE, %r10d
  jne hook
  UNLESS_PASSED_SITE hook
  jmp 1b
5:
  GO_ON_AS_HOST
  jmp begin

end:
  testl %r10d, %r10d
  jnz 1f
  movq GLSTATEWATCH_INSIDE_BEGIN(%rax), %rax
  movb $0, (%rax)
  FORWARD
1:
  cmpl $GLSTATEWATCH_ALWAYS, %r10d
  je begin_or_end
  cmpl $GLSTATEWATCH_HOST_GOES_ON, %r10d
  jne hook
  GO_ON_AS_HOST
  jmp end

unknown_stack:
  movq %xmm8, %rcx
  jmp hook

by_site:
  UNLESS_PASSED_SITE hook
  FORWARD

.balign 32
host_passes:
  UNLESS_HOSTS_STACK
  FORWARD

host_goes_on:
  GO_ON_AS_HOST
  cmpl $GLSTATEWATCH_FIRST_KEY_BIT, %r10d
  jae 1f
  testl %r10d, %r10d
  jnz plain
  FORWARD
1:
  movb %dil, %al
  testb %r10b, (%rax)
  jnz hook
  FORWARD

/* After the flag has been compared with GLSTATEWATCH_LINE. */
.macro BY_OTHER_FLAG repeated
  jb by_site
  cmpl $GLSTATEWATCH_GUEST_PASSES, %r10d
  jb host_goes_on
  ja hook
  movq glstatewatch_guest_sites@gottpoff(%rip), %r10
  movq %fs:(%r10), %r10
  imulq $GLSTATEWATCH_DEPTH_FACTOR, %rsp, %rax
  addq (%rsp), %rax
  xorq GLSTATEWATCH_VISIT(%r10), %rax
  movq %rax, -8(%rsp)
  andl $(GLSTATEWATCH_GUEST_SITE_COUNT - 1), %eax
  movq GLSTATEWATCH_GUEST_SITES(%r10, %rax, 8), %rax
  cmpq %rax, -8(%rsp)
  jne 1f
  movq (%r10), %rax
  movq (%rax), %rax
  cmpq %rax, 8(%r10)
  jne 1f
  FORWARD
1:
  LOAD_ARMING
  jmp \repeated
.endm

/* Lays the arguments out as a CallFrame. The hook returns where to jump, or null if it made the call itself. */
.macro HOOK floats
  subq $120, %rsp
  .cfi_adjust_cfa_offset 120
  movq %rdi, 0(%rsp)
  movq %rsi, 8(%rsp)
  movq %rdx, 16(%rsp)
  movq %rcx, 24(%rsp)
  movq %r8, 32(%rsp)
  movq %r9, 40(%rsp)
.if \floats
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movq %xmm\number, 48 + 8 * \number(%rsp)
.endr
.endif
  movq %rsp, %rdi
  movl %r11d, %esi
  call glstatewatch_hook
  movq %rax, %r11
  movq 0(%rsp), %rdi
  movq 8(%rsp), %rsi
  movq 16(%rsp), %rdx
  movq 24(%rsp), %rcx
  movq 32(%rsp), %r8
  movq 40(%rsp), %r9
.if \floats
.irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movq 48 + 8 * \number(%rsp), %xmm\number
.endr
.endif
  movq 112(%rsp), %rax
  addq $120, %rsp
  .cfi_adjust_cfa_offset -120
  testq %r11, %r11
  jz 1f
  jmp *%r11
1:
  ret
.endm

.balign 64
plain:
  cmpl $GLSTATEWATCH_ALWAYS, %r10d
  jb host_passes
  ja line_with_floats
repeated_with_floats:
  UNLESS_REPEATED floats
hook:
  HOOK 1

line_with_floats:
  cmpl $GLSTATEWATCH_LINE, %r10d
  jne 9f
  UNLESS_NEXT_LINE floats
  jmp hook
9:
  BY_OTHER_FLAG repeated_with_floats

.balign 64
plain_without_floats:
  cmpl $GLSTATEWATCH_ALWAYS, %r10d
  jb host_passes
  ja line_without_floats
repeated_without_floats:
  UNLESS_REPEATED integers
hook_without_floats:
  HOOK 0

.balign 32
line_without_floats:
  cmpl $GLSTATEWATCH_LINE, %r10d
  jne 9f
  UNLESS_NEXT_LINE integers
  jmp hook_without_floats
9:
  BY_OTHER_FLAG repeated_without_floats

.balign 64
begin_or_end:
  UNLESS_REPEATED primitive
  jmp hook_without_floats
.cfi_endproc

/* Ends in a jump, so that RTLD_NEXT and RTLD_DEFAULT still see the program as the caller. */
.globl dlsym
.type dlsym, @function
dlsym:
  .cfi_startproc
  endbr64
  movq (%rsp), %rdx
  subq $24, %rsp
  .cfi_adjust_cfa_offset 24
  movq %rdi, 0(%rsp)
  movq %rsi, 8(%rsp)
  call glstatewatch_route_dlsym
  movq 0(%rsp), %rdi
  movq 8(%rsp), %rsi
  addq $24, %rsp
  .cfi_adjust_cfa_offset -24
  testq %rdx, %rdx
  jz 1f
  jmp *%rdx
1:
  ret
  .cfi_endproc
.size dlsym, . - dlsym

/* Calls `work(argument)` on the stack that ends at `top`. Unwinders find the way back through rbp, and the
 * second name tells gdb that the stack may jump here. */
.globl glstatewatch_call_on_stack
.hidden glstatewatch_call_on_stack
glstatewatch_call_on_stack:
  .cfi_startproc
  jmp __morestack
  .cfi_endproc
.type __morestack, @function
__morestack:
  .cfi_startproc
  pushq %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rbp, 0
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %rsp
  call *%rsi
  leave
  .cfi_def_cfa %rsp, 8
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

.section .note.GNU-stack, "", @progbits
