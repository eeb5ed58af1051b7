// GLX contexts and drawables left current.
#include <glstatewatch.h>

#include "cases.hpp"
#include "glx_scene.hpp"

CASE(glx_frames) {
  const GlxScene glx;
  for (int frame = 0; frame < 3; ++frame) {
    GLSTATEWATCH_BEGIN("sdk");
    glEnable(GL_BLEND);
    GLSTATEWATCH_END();
    glDisable(GL_BLEND);
    glXSwapBuffers(glx.display, glx.drawable);
  }
}

CASE(glx_context_left_switched) {
  const GlxScene glx;
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_CULL_FACE);
  glXMakeCurrent(glx.display, glx.drawable, glx.create_context());
  glEnable(GL_BLEND);
}

CASE(glx_context_left_released) {
  const GlxScene glx;
  GLSTATEWATCH_SCOPE("sdk");
  glXMakeCurrent(glx.display, None, nullptr);
}

CASE(glx_read_drawable_left_switched) {
  const GlxScene glx;
  GLSTATEWATCH_SCOPE("sdk");
  glXMakeContextCurrent(glx.display, glx.drawable, glx.create_drawable(), glx.context);
}

CASE(glx_host_texture_deleted_from_sharing_context) {
  const GlxScene glx;
  GLuint hosts = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &hosts);
  glXMakeCurrent(glx.display, glx.drawable, glx.create_context(glx.context));
  GLSTATEWATCH_SCOPE("sdk");
  glDeleteTextures(1, &hosts);
}

CASE(glx_clean_context_switched_back) {
  const GlxScene glx;
  GLSTATEWATCH_SCOPE("sdk");
  GLXContext own = glx.create_context(glx.context);
  glXMakeCurrent(glx.display, glx.create_drawable(), own);
  glEnable(GL_BLEND);
  glXMakeCurrent(glx.display, glx.drawable, glx.context);
  glXDestroyContext(glx.display, own);
}
