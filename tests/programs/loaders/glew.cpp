// GLEW links GL 1.1, and gets the rest from glXGetProcAddressARB.
#include <GL/glew.h>
#include <glstatewatch.h>

#include "glx_scene.hpp"

CASE(leak) {
  const GlxScene glx;
  cases::require(glewInit() == GLEW_OK, "glewInit");
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  glActiveTexture(GL_TEXTURE2);
  GLSTATEWATCH_END();
  glXSwapBuffers(glx.display, glx.drawable);
}
