// FTGL draws text in a fixed-function host.
#include <FTGL/ftgl.h>

#include "hosts.hpp"

GL_CASE(texture_font, compat) {
  const FixedFunctionHost host;
  FTTextureFont font(FONT_FILE);
  cases::require(!font.Error() && font.FaceSize(16), "loading the font");
  for (int frame = 0; frame < kFrames; ++frame) {
    host.set_state();
    finish_frame_with([&] { font.Render("text"); });
  }
}
