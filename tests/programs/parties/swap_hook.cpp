// An overlay that finds GL's swap for itself, so that nothing preloaded after it sees the call. It leaves
// culling on in frame LEAK_IN. With BYPASS set, no other preload sees its GL calls either.
#include <dlfcn.h>

#include <cstdlib>

#include "scene.hpp"

namespace {

template <class Function>
Function* from_library(const char* library, const char* name) {
  // A versioned look-up passes every hook on dlsym by.
  static auto* const kDlsym = reinterpret_cast<decltype(&dlsym)>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34"));
  return reinterpret_cast<Function*>(kDlsym(dlopen(library, RTLD_NOW), name));
}

}  // namespace

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface) {
  static int frame = 0;
  const bool bypasses = std::getenv("BYPASS") != nullptr;
  auto* const enable = bypasses ? from_library<void(GLenum)>("libGL.so.1", "glEnable") : glEnable;
  auto* const disable = bypasses ? from_library<void(GLenum)>("libGL.so.1", "glDisable") : glDisable;
  enable(GL_CULL_FACE);
  if (frame++ != std::atoi(std::getenv("LEAK_IN"))) disable(GL_CULL_FACE);
  return from_library<decltype(eglSwapBuffers)>("libEGL.so.1", "eglSwapBuffers")(dpy, surface);
}
