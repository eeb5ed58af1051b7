/* Valid as C99 and as C++. It says how often it worked out a region's name. */
#include <glstatewatch.h>
#include <stdio.h>

static int names;

const char* counted(const char* name);
const char* counted(const char* name) { return ++names, name; }

int main(void) {
  int run;
  for (run = 0; run < 2; ++run) {
    GLSTATEWATCH_SCOPE(counted("scope"));
    GLSTATEWATCH_BEGIN(counted("pair"));
    GLSTATEWATCH_END();
  }
  printf("enabled %d, names %d\n", GLSTATEWATCH_ENABLED, names);
  return 0;
}
