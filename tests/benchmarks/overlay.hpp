// The SDK of the frame workload, in a shared library of its own.
#pragma once

#include "gl.hpp"

struct OverlayObjects {
  GLuint program;
  GLint tint;
  GLuint vertex_array;
  GLuint texture;
};

// Makes ten draws, and restores all that it sets but the blend function.
extern "C" void overlay_draw(const OverlayObjects& objects);
