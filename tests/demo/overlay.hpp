// A stand-in for a third-party SDK that draws inside a game.
#pragma once

#include <GLES3/gl3.h>

class Overlay {
 public:
  Overlay();

  // Draws a translucent panel.
  void draw() const;

 private:
  GLuint program_;
  GLuint vertex_array_ = 0;
};
