// One executable holds many named cases: `program CASE [ARGUMENT...]` runs one of them.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace cases {

struct Case {
  Case(const char* case_name, void (*case_body)()) noexcept;

  const char* name;
  void (*body)();
  const Case* next;
};

// The words after the case's name, counted from 0.
const char* argument(int index);
int number(int index);
bool argument_is(int index, const char* word);

// Exits with status 70 unless `ok`. Inline, for programs with a `main` of their own.
inline void require(bool ok, const char* what) {
  if (ok) return;
  std::fprintf(stderr, "test program: failed: %s\n", what);
  std::exit(70);
}

}  // namespace cases

#define CASE(name)                                   \
  static void name();                                \
  static const cases::Case name##_case(#name, name); \
  static void name()
