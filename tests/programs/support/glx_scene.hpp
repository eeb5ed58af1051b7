// A current GLX context on a 64x64 pbuffer of the X server that DISPLAY names.
#pragma once

#include "cases.hpp"
#include "gl.hpp"

#include <GL/glx.h>

struct GlxScene {
  GlxScene() {
    cases::require(display, "XOpenDisplay");
    const int format[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_DOUBLEBUFFER, True, GLX_RED_SIZE, 8, None};
    int found = 0;
    const GLXFBConfig* configs = glXChooseFBConfig(display, DefaultScreen(display), format, &found);
    cases::require(found > 0, "glXChooseFBConfig");
    config = configs[0];
    drawable = create_drawable();
    context = create_context();
    cases::require(glXMakeContextCurrent(display, drawable, drawable, context), "glXMakeContextCurrent");
  }

  GLXContext create_context(GLXContext share = nullptr) const {
    return glXCreateNewContext(display, config, GLX_RGBA_TYPE, share, True);
  }

  GLXDrawable create_drawable() const {
    const int size[] = {GLX_PBUFFER_WIDTH, 64, GLX_PBUFFER_HEIGHT, 64, None};
    return glXCreatePbuffer(display, config, size);
  }

  Display* display = XOpenDisplay(nullptr);
  GLXFBConfig config = nullptr;
  GLXDrawable drawable = None;
  GLXContext context = nullptr;
};
