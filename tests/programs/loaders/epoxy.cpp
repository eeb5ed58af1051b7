// libepoxy as the loader.
#include <epoxy/gl.h>
#include <glstatewatch.h>

#include "cases.hpp"
#include "headless.hpp"

CASE(leak) {
  scene::open(scene::profile_named(cases::argument(0)));
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  glActiveTexture(GL_TEXTURE2);
  GLSTATEWATCH_END();
  scene::swap();
}
