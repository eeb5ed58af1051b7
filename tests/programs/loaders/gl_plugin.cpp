// A plugin that is the only part of its process to link GL.
#include "scene.hpp"

extern "C" void open_context_and_leak() {
  scene::open(scene::Profile::core);
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  glActiveTexture(GL_TEXTURE2);
  GLSTATEWATCH_END();
  scene::swap();
}
