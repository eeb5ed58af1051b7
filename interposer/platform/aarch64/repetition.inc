/* Deals with a call as its Repetition says, and goes on to the real function. Goes to the hook if it has none that
 * holds. See runs/repetition.hpp. */
repeat:
  sub x15, sp, 8 /* Where the hook would copy the return address. */
  eor x13, x15, x30
  ldr w14, [x9, GLSTATEWATCH_REPETITION_MASK]
  ldr x16, [x9, GLSTATEWATCH_MODE]
  add x13, x16, x13, lsr GLSTATEWATCH_CODE_ALIGNMENT_BITS
  and x13, x13, x14
  add x13, x13, x13, lsl 1
  ldr x10, [x9, GLSTATEWATCH_REPETITIONS]
  add x10, x10, x13, lsl GLSTATEWATCH_REPETITION_THIRD_BITS
try_repetition:
  ldr x12, [x10, GLSTATEWATCH_REPETITION_MODE]
  cmp x12, x16
  b.ne try_rival
  ldp x12, x13, [x10, GLSTATEWATCH_UPSETS]
  ldr x12, [x12]
  cmp x12, x13
  ldp x12, x13, [x10, GLSTATEWATCH_RETURN_SLOT]
  ccmp x12, x15, 0, eq
  ccmp x13, x30, 0, eq
  ldp w12, w13, [x10, GLSTATEWATCH_ROUTE]
  adrp x14, glstatewatch_unloadings
  ldr w14, [x14, :lo12:glstatewatch_unloadings]
  ccmp w12, w11, 0, eq
  ccmp w13, w14, 0, eq
  ldr x17, [x9, GLSTATEWATCH_INSIDE_BEGIN]
  ldrb w12, [x17]
  ldrb w13, [x10, GLSTATEWATCH_BEGAN_BEFORE]
  ccmp w12, w13, 0, eq
  b.ne try_rival
  ldp w12, w13, [x10, GLSTATEWATCH_LOWEST_ARGUMENT]
  sub w12, w0, w12
  cmp w12, w13
  b.hi try_rival

  ldp x12, x13, [x10, GLSTATEWATCH_LINKS]
  mov x15, x30 /* Only x30 can be stripped of a signature on every CPU. */
  .cfi_register x30, x15
1:
  cmp x12, x13
  b.eq 2f
  ldp x14, x16, [x12], GLSTATEWATCH_LINK_SIZE
  ldr x30, [x14]
  xpaclri
  cmp x30, x16
  b.eq 1b
2:
  mov x30, x15
  .cfi_restore x30
  b.ne try_rival

  ldr x12, [x10, GLSTATEWATCH_RECENT_OBJECTS]
  cbz x12, 3f
  ldrh w15, [x10, GLSTATEWATCH_NOTES_MASK]
  orr w13, w1, w15
  cbz w13, 3f
  ldrh w13, [x10, GLSTATEWATCH_TYPE_START]
  ldrb w14, [x10, GLSTATEWATCH_TYPE]
  add w13, w13, w1
  and w13, w13, GLSTATEWATCH_RECENT_ENTRIES - 1
  ldr x12, [x12, x13, lsl 3]
  bfi x14, x1, GLSTATEWATCH_TYPE_BITS, 32
  ldrh w13, [x10, GLSTATEWATCH_NOTES]
  eor w13, w13, w12
  and w15, w15, w13
  cmp x14, x12, lsr GLSTATEWATCH_NOTE_BITS
  ccmp w15, 0, 0, eq
  b.ne try_rival
3:
  ldp w12, w13, [x10, GLSTATEWATCH_SECOND_ARGUMENT]
  eor w12, w12, w1
  tst w12, w13
  b.ne try_rival
  ldrb w12, [x10, GLSTATEWATCH_BEGAN_AFTER]
  strb w12, [x17]
  ldrb w12, [x10, GLSTATEWATCH_TURNS]
  cbz w12, 4f
  ldp x12, x13, [x10, GLSTATEWATCH_NEXT_MODE]
  mov w14, w0
  madd x12, x14, x13, x12
  str x12, [x9, GLSTATEWATCH_MODE]
4:
  ldrb w16, [x10, GLSTATEWATCH_MORE_COUNT]
  ldr x12, [x10, GLSTATEWATCH_REPEATS]
  cbz x12, 8f
5:
  ldr x13, [x12]
  add x13, x13, 1
  str x13, [x12], GLSTATEWATCH_RING
  and x13, x13, GLSTATEWATCH_RING_CALLS - 1
  add x13, x13, x13, lsl 3
  add x12, x12, x13, lsl 3
  ldp x13, x14, [x10, GLSTATEWATCH_SOURCE]
  ldr x15, [x10, GLSTATEWATCH_SOURCE + 16]
  stp x13, x14, [x12]
  str x15, [x12, 16]
  add x12, x12, 24
6: /* As Signature::kIntegers or Signature::kWithFloats has them. */
  stp x0, x1, [x12]
  stp x2, x3, [x12, 16]
  stp x4, x5, [x12, 32]
  ldrb w13, [x10, GLSTATEWATCH_HAS_FLOATS]
  cbz w13, 7f
  stp d0, d1, [x12, 16]
  stp d2, d3, [x12, 32]
7:
  cbz w16, forward
  sub w16, w16, 1
  add x12, x10, x16, lsl 3
  ldr x12, [x12, GLSTATEWATCH_MORE_REPEATS]
  b 5b
8:
  ldrb w12, [x10, GLSTATEWATCH_IS_LINE]
  cbz w12, forward
  ldr x12, [x10, GLSTATEWATCH_NEXT_ARMING]
  add x13, x10, GLSTATEWATCH_LINE_SIZE
  str x13, [x12, GLSTATEWATCH_REPETITIONS]
  mrs x13, tpidr_el0
  adrp x17, :gottprel:glstatewatch_arming
  ldr x17, [x17, :gottprel_lo12:glstatewatch_arming]
  str x12, [x13, x17]
  add x12, x10, GLSTATEWATCH_LINE_WORDS
  b 6b
try_rival:
  ldrb w12, [x10, GLSTATEWATCH_HAS_RIVAL]
  cbz w12, hook
  add x10, x10, 3 << GLSTATEWATCH_REPETITION_THIRD_BITS
  sub x15, sp, 8
  ldr x16, [x9, GLSTATEWATCH_MODE]
  b try_repetition
