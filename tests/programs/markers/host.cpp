// Runs marked.c on the profile given as the argument.
#include <cstdio>

#include "cases.hpp"
#include "headless.hpp"
#include "marked.h"

CASE(leak) {
  scene::open(scene::profile_named(cases::argument(0)));
  leak_in_marked_regions();
  scene::swap();
  std::puts("finished");
}
