/* Built as C99 and as C++, into programs and libraries. It leaks in two regions. */
#include <GL/gl.h>
#include <glstatewatch.h>

#include "marked.h"

void leak_in_marked_regions(void) {
  GLSTATEWATCH_BEGIN("pair");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  {
    GLSTATEWATCH_SCOPE("scope");
    glDepthFunc(GL_GREATER);
  }
  glEnable(GL_CULL_FACE);
}
