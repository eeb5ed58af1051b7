/* Region markers for glstatewatch, for C99 and C++. There is nothing to link: without
 * libglstatewatch.so preloaded they do nothing.
 *
 *   GLSTATEWATCH_BEGIN("overlay"); overlay_draw(); GLSTATEWATCH_END();
 *   { GLSTATEWATCH_SCOPE("overlay"); overlay_draw(); }
 *
 * They work on Linux, on every CPU, with GCC and Clang. Anywhere else, or if GLSTATEWATCH_DISABLE is defined,
 * they compile to nothing and do not evaluate the name. GLSTATEWATCH_ENABLED is then 0, and otherwise 1.
 */
#ifndef GLSTATEWATCH_H
#define GLSTATEWATCH_H

#if defined(GLSTATEWATCH_DISABLE) || !defined(__linux__) || !defined(__GNUC__)

#define GLSTATEWATCH_ENABLED 0
#define GLSTATEWATCH_BEGIN(name) ((void)sizeof(name))
#define GLSTATEWATCH_END() ((void)0)
#define GLSTATEWATCH_SCOPE(name) ((void)sizeof(name))

#else

#define GLSTATEWATCH_ENABLED 1

#ifdef __cplusplus
#define GLSTATEWATCH_NULL_ nullptr
#else
#define GLSTATEWATCH_NULL_ 0
#endif

/* Reads a weak symbol's address from the global offset table. Written in C, a program that is not
 * position-independent would have it fixed to null when it is linked. */
#if defined(__x86_64__) && defined(__LP64__)

#define GLSTATEWATCH_LOOK_UP_(symbol, address)                                                    \
  __asm__(".weak " #symbol "\n\t{movq " #symbol "@GOTPCREL(%%rip), %0|mov %0, QWORD PTR " #symbol \
          "@GOTPCREL[rip]}"                                                                       \
          : "=r"(address))

#elif defined(__aarch64__) && defined(__LP64__)

#define GLSTATEWATCH_LOOK_UP_(symbol, address)                                                    \
  __asm__(".weak " #symbol "\n\tadrp %0, :got:" #symbol "\n\tldr %0, [%0, :got_lo12:" #symbol "]" \
          : "=r"(address))

#elif defined(__PIC__)

extern void glstatewatch_begin_weak_(const char*) __asm__("glstatewatch_begin")
    __attribute__((weak, visibility("default")));
extern void glstatewatch_end_weak_(void) __asm__("glstatewatch_end")
    __attribute__((weak, visibility("default")));
#define GLSTATEWATCH_LOOK_UP_(symbol, address) ((address) = symbol##_weak_)

#elif defined(__i386__)

#define GLSTATEWATCH_LOOK_UP_(symbol, address) \
  __asm__(".weak " #symbol "\n\t{movl " #symbol "@GOT, %0|mov %0, DWORD PTR " #symbol "@GOT}" : "=r"(address))

#else

/* What is left has no such table to read, so it asks the loader once. Before glibc 2.34 that needs -ldl. */
#include <dlfcn.h>

static __inline__ __attribute__((unused)) void* glstatewatch_ask_loader_(const char* symbol, void** known) {
  void* address = __atomic_load_n(known, __ATOMIC_RELAXED);
  if (!address) {
    address = dlsym(GLSTATEWATCH_NULL_, symbol);
    if (!address) {
      dlerror();
      address = known; /* Stands for "missing". */
    }
    __atomic_store_n(known, address, __ATOMIC_RELAXED);
  }
  return address == known ? GLSTATEWATCH_NULL_ : address;
}

#define GLSTATEWATCH_LOOK_UP_(symbol, address)               \
  do {                                                       \
    static void* known;                                      \
    void* found = glstatewatch_ask_loader_(#symbol, &known); \
    __builtin_memcpy(&(address), &found, sizeof found);      \
  } while (0)

#endif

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

#define GLSTATEWATCH_PASTE_(a, b) a##b
#define GLSTATEWATCH_UNIQUE_(number) GLSTATEWATCH_PASTE_(glstatewatch_scope_, number)

#define GLSTATEWATCH_BEGIN(name) ((void)glstatewatch_begin_if_loaded_(name))
#define GLSTATEWATCH_END() glstatewatch_end_if_loaded_(GLSTATEWATCH_NULL_)

#define GLSTATEWATCH_SCOPE_(name)                                                               \
  __attribute__((cleanup(glstatewatch_end_if_loaded_), unused)) const int GLSTATEWATCH_UNIQUE_( \
      __COUNTER__) = glstatewatch_begin_if_loaded_(name)

/* A region that ends with the enclosing block, also by return or exception. */
#if defined(__clang__) && __clang_major__ >= 22 /* Its -pedantic objects to __COUNTER__. */
#define GLSTATEWATCH_SCOPE(name)                                                            \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"") \
      GLSTATEWATCH_SCOPE_(name) _Pragma("clang diagnostic pop")
#else
#define GLSTATEWATCH_SCOPE(name) GLSTATEWATCH_SCOPE_(name)
#endif

#endif
#endif
