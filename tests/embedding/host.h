/* Makes a headless context current, for programs in C and C++. */
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

/* NOLINTBEGIN(modernize-use-nullptr) */
static inline void open_context_of(EGLenum api) {
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(api)) abort();
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  if (context == EGL_NO_CONTEXT || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) abort();
}
/* NOLINTEND(modernize-use-nullptr) */

static inline void open_context(void) { open_context_of(EGL_OPENGL_API); }
