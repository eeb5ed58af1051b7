/* As Signature::kIntegers or Signature::kWithFloats has them. The fourth integer waits in xmm8. */
.macro KEEP_ARGUMENTS kind, offset, base
  movq %rdi, \offset(\base)
  movq %rsi, \offset + 8(\base)
.ifc \kind, floats
.irp number, 0, 1, 2, 3
  movq %xmm\number, \offset + 16 + 8 * \number(\base)
.endr
.else
  movq %rdx, \offset + 16(\base)
  movq %xmm8, \offset + 24(\base)
  movq %r8, \offset + 32(\base)
  movq %r9, \offset + 40(\base)
.endif
.endm

/* These check a call against the Repetition in r10, and go to the next label 8 if it does not fit. They keep the
 * arguments and r11, but the fourth integer must wait in xmm8. See runs/repetition.hpp. */
.macro CHECK_PLACE_AND_KEY
  cmpq %rsp, GLSTATEWATCH_RETURN_SLOT(%r10)
  jne 8f
  movq (%rsp), %rcx
  cmpq %rcx, GLSTATEWATCH_RETURN_ADDRESS(%r10)
  jne 8f
  cmpl %r11d, GLSTATEWATCH_ROUTE(%r10)
  jne 8f
  movl glstatewatch_unloadings(%rip), %ecx
  cmpl %ecx, GLSTATEWATCH_UNLOADINGS(%r10)
  jne 8f
  movl %edi, %ecx
  subl GLSTATEWATCH_LOWEST_ARGUMENT(%r10), %ecx
  cmpl GLSTATEWATCH_ARGUMENTS_ABOVE(%r10), %ecx
  ja 8f
.endm

.macro CHECK_STACK_AND_OBJECT kind
  movq GLSTATEWATCH_LINKS(%r10), %rax
  testq %rax, %rax
  jz 2f
1:
.irp number, 0, 1
  movq \number * GLSTATEWATCH_LINK_SIZE(%rax), %rcx
  movq (%rcx), %rcx
  cmpq %rcx, \number * GLSTATEWATCH_LINK_SIZE + 8(%rax)
  jne 8f
.endr
  addq $(2 * GLSTATEWATCH_LINK_SIZE), %rax
  cmpq GLSTATEWATCH_LINKS_END(%r10), %rax
  jne 1b
2:

.ifc \kind, integers
  movq GLSTATEWATCH_RECENT_OBJECTS(%r10), %rax
  testq %rax, %rax
  jz 3f
  movzwl GLSTATEWATCH_NOTES_MASK(%r10), %ecx
  orl %esi, %ecx
  jz 3f
  movzwl GLSTATEWATCH_TYPE_START(%r10), %ecx
  addl %esi, %ecx
  andl $(GLSTATEWATCH_RECENT_ENTRIES - 1), %ecx
  movq (%rax, %rcx, 8), %rax
  movzwl GLSTATEWATCH_NOTES(%r10), %ecx
  xorl %eax, %ecx
  testw %cx, GLSTATEWATCH_NOTES_MASK(%r10)
  jnz 8f
  shrq $GLSTATEWATCH_NOTE_BITS, %rax
  movl %esi, %ecx
  shlq $GLSTATEWATCH_TYPE_BITS, %rcx
  xorq %rcx, %rax
  movzbl GLSTATEWATCH_TYPE(%r10), %ecx
  cmpq %rcx, %rax
  jne 8f
3:
.endif
.endm

.macro CHECK_SECOND_ARGUMENT
  movl %esi, %ecx
  xorl GLSTATEWATCH_SECOND_ARGUMENT(%r10), %ecx
  testl %ecx, GLSTATEWATCH_SECOND_MASK(%r10)
  jnz 8f
.endm

/* To those in rax. */
.macro ADD_TO_REPEATS kind
  movq (%rax), %rcx
  incq %rcx
  movq %rcx, (%rax)
  andl $(GLSTATEWATCH_RING_CALLS - 1), %ecx
  leal (%rcx, %rcx, 8), %ecx
  leaq GLSTATEWATCH_RING(%rax, %rcx, 8), %rax
  movups GLSTATEWATCH_SOURCE(%r10), %xmm9
  movq GLSTATEWATCH_SOURCE + 16(%r10), %rcx
  movups %xmm9, (%rax)
  movq %rcx, 16(%rax)
  KEEP_ARGUMENTS \kind, 24, %rax
.endm

/* Deals with a call as its Repetition says, and goes on to the real function. Falls through if it has none that
 * holds. */
.macro UNLESS_REPEATED kind
  movl (%rsp), %r10d
  xorl %esp, %r10d
  movq %rcx, %xmm8
  movq GLSTATEWATCH_MODE(%rax), %rcx
  addl %ecx, %r10d
  andl GLSTATEWATCH_REPETITION_MASK(%rax), %r10d
  leal (%r10, %r10, 2), %r10d
  shll $GLSTATEWATCH_REPETITION_THIRD_BITS, %r10d
  addq GLSTATEWATCH_REPETITIONS(%rax), %r10
0:
  cmpq %rcx, GLSTATEWATCH_REPETITION_MODE(%r10)
  jne 8f
  movq GLSTATEWATCH_UPSETS(%r10), %rcx
  movq (%rcx), %rcx
  cmpq %rcx, GLSTATEWATCH_CALM_AT(%r10)
  jne 8f
  CHECK_PLACE_AND_KEY
  movq GLSTATEWATCH_INSIDE_BEGIN(%rax), %rcx
  movzbl (%rcx), %ecx
  cmpb %cl, GLSTATEWATCH_BEGAN_BEFORE(%r10)
  jne 8f
  CHECK_STACK_AND_OBJECT \kind
  cmpb $0, GLSTATEWATCH_IS_SPECIAL(%r10)
  jne 5f
7:
.ifc \kind, primitive
  LOAD_ARMING
  movq GLSTATEWATCH_INSIDE_BEGIN(%rax), %rax
  movzbl GLSTATEWATCH_BEGAN_AFTER(%r10), %ecx
  movb %cl, (%rax)
.endif

  movq GLSTATEWATCH_REPEATS(%r10), %rax
  testq %rax, %rax
  jz 4f
  ADD_TO_REPEATS \kind
4:
  movq %xmm8, %rcx
  FORWARD

5:
  CHECK_SECOND_ARGUMENT
  cmpb $0, GLSTATEWATCH_TURNS(%r10)
  je 5f
  movl %edi, %ecx
  imulq GLSTATEWATCH_MODE_FACTOR(%r10), %rcx
  addq GLSTATEWATCH_NEXT_MODE(%r10), %rcx
  LOAD_ARMING
  movq %rcx, GLSTATEWATCH_MODE(%rax)
5:
  movzbl GLSTATEWATCH_MORE_COUNT(%r10), %eax
6:
  subl $1, %eax
  jb 7b
  movq %rax, %xmm10
  movq GLSTATEWATCH_MORE_REPEATS(%r10, %rax, 8), %rax
  ADD_TO_REPEATS \kind
  movq %xmm10, %rax
  jmp 6b
9:
  addq $(3 << GLSTATEWATCH_REPETITION_THIRD_BITS), %r10
  LOAD_ARMING
  movq GLSTATEWATCH_MODE(%rax), %rcx
  jmp 0b
8:
  cmpb $0, GLSTATEWATCH_HAS_RIVAL(%r10)
  jne 9b
  movq %xmm8, %rcx
.endm

/* The same for the next line of a rerun, which no upset and no glBegin can come before. */
.macro UNLESS_NEXT_LINE kind
  movq GLSTATEWATCH_REPETITIONS(%rax), %r10
  movq %rcx, %xmm8
  CHECK_PLACE_AND_KEY
  CHECK_STACK_AND_OBJECT \kind
  cmpb $0, GLSTATEWATCH_IS_SPECIAL(%r10)
  jne 5f
7:
  KEEP_ARGUMENTS \kind, GLSTATEWATCH_LINE_WORDS, %r10
  movq GLSTATEWATCH_NEXT_ARMING(%r10), %rax
  addq $GLSTATEWATCH_LINE_SIZE, %r10
  movq %r10, GLSTATEWATCH_REPETITIONS(%rax)
  movq glstatewatch_arming@gottpoff(%rip), %rcx
  movq %rax, %fs:(%rcx)
  movq %xmm8, %rcx
  FORWARD
5:
  CHECK_SECOND_ARGUMENT
  jmp 7b
8:
  movq %xmm8, %rcx
.endm
