#include "gl.hpp"
#include "sdk.hpp"

void backend_finish() {
  glFlush();
  glDisable(GL_BLEND);
}
