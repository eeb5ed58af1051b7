/* Makes a headless context current, for programs in C and C++. */
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

static inline void open_context(void) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, 0);
  if (!eglInitialize(display, 0, 0) || !eglBindAPI(EGL_OPENGL_API)) abort();
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, 0);
  if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) abort();
}
