#include "parts.hpp"
#include "scene.hpp"

void run_engine(bool mark_set_up, bool edit_engine_texture) {
  scene::open(scene::Profile::core);
  scene::bind_new_texture();
  if (mark_set_up) GLSTATEWATCH_BEGIN("set-up");
  sdk_set_up();
  if (mark_set_up) GLSTATEWATCH_END();
  for (int frame = 0; frame < 5; ++frame) {
    scene::draw_red();
    GLSTATEWATCH_SCOPE("sdk");
    sdk_draw(frame);
    if (edit_engine_texture && frame == 3) sdk_edit_bound_texture();
    if (frame == 4) sdk_tear_down();
  }
}
