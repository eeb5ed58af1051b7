// A preload that passes calls on to functions that it looks up by name, in both common ways.
#include <EGL/egl.h>
#include <dlfcn.h>

#include "gl.hpp"

void glDeleteTextures(GLsizei count, const GLuint* names) {
  reinterpret_cast<decltype(&glDeleteTextures)>(eglGetProcAddress("glDeleteTextures"))(count, names);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
  void* library = dlopen("libEGL.so.1", RTLD_LAZY);
  return reinterpret_cast<decltype(&eglSwapBuffers)>(dlsym(library, "eglSwapBuffers"))(display, surface);
}
