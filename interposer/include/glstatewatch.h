/* Region markers for glstatewatch, for C99 and C++. There is nothing to link: without
 * libglstatewatch.so preloaded they do nothing. Define GLSTATEWATCH_DISABLE to compile them out.
 *
 *   GLSTATEWATCH_BEGIN("overlay"); overlay_draw(); GLSTATEWATCH_END();
 *   { GLSTATEWATCH_SCOPE("overlay"); overlay_draw(); }
 */
#ifndef GLSTATEWATCH_H
#define GLSTATEWATCH_H

#if defined(GLSTATEWATCH_DISABLE) || !defined(__linux__) || !defined(__x86_64__)

#define GLSTATEWATCH_BEGIN(name) ((void)sizeof(name))
#define GLSTATEWATCH_END() ((void)0)
#define GLSTATEWATCH_SCOPE(name) ((void)sizeof(name))

#else

/* Reads a weak symbol's address from the global offset table. Written in C, a program that is not
 * position-independent would have it fixed to null when it is linked. */
#define GLSTATEWATCH_LOOK_UP_(symbol, address)                                                    \
  __asm__(".weak " #symbol "\n\t{movq " #symbol "@GOTPCREL(%%rip), %0|mov %0, QWORD PTR " #symbol \
          "@GOTPCREL[rip]}"                                                                       \
          : "=r"(address))

static __inline__ __attribute__((always_inline, unused)) int glstatewatch_begin_if_loaded_(const char* name) {
  void (*begin)(const char*); /* NOLINT(cppcoreguidelines-init-variables) */
  GLSTATEWATCH_LOOK_UP_(glstatewatch_begin, begin);
  if (begin) begin(name);
  return 0;
}

static __inline__ __attribute__((always_inline, unused)) void glstatewatch_end_if_loaded_(const int* scope) {
  void (*end)(void); /* NOLINT(cppcoreguidelines-init-variables,modernize-redundant-void-arg) */
  (void)scope;
  GLSTATEWATCH_LOOK_UP_(glstatewatch_end, end);
  if (end) end();
}

#ifdef __cplusplus
#define GLSTATEWATCH_NULL_ nullptr
#else
#define GLSTATEWATCH_NULL_ 0
#endif
#define GLSTATEWATCH_PASTE_(a, b) a##b
#define GLSTATEWATCH_UNIQUE_(number) GLSTATEWATCH_PASTE_(glstatewatch_scope_, number)

#define GLSTATEWATCH_BEGIN(name) ((void)glstatewatch_begin_if_loaded_(name))
#define GLSTATEWATCH_END() glstatewatch_end_if_loaded_(GLSTATEWATCH_NULL_)

/* A region that ends with the enclosing block, also by return or exception. */
#define GLSTATEWATCH_SCOPE(name)                                                                \
  __attribute__((cleanup(glstatewatch_end_if_loaded_), unused)) const int GLSTATEWATCH_UNIQUE_( \
      __COUNTER__) = glstatewatch_begin_if_loaded_(name)

#endif
#endif
