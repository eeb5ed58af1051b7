#include "driver.hpp"
#include "scene.hpp"

GL_CASE(context_lost_inside_a_region, es) {
  glEnable(GL_BLEND);
  for (int run = 0; run < 3; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    glDisable(GL_BLEND);
    glEnable(GL_BLEND);
    if (run == 1) lose_current_context();
  }
  cases::require(glGetError() == GL_CONTEXT_LOST, "the program hears of the loss");
  cases::require(glGetError() == GL_NO_ERROR, "it hears of it once");
}
