// A preload that prints a hash of each frame of an EGL program.
#include <EGL/egl.h>
#include <GL/gl.h>
#include <dlfcn.h>

#include <cstdio>
#include <functional>
#include <string>

extern "C" EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
  EGLint width = 0;
  EGLint height = 0;
  eglQuerySurface(display, surface, EGL_WIDTH, &width);
  eglQuerySurface(display, surface, EGL_HEIGHT, &height);
  std::string pixels(std::size_t{4} * width * height, '\0');
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  const bool blank = pixels.find_first_not_of('\0') == std::string::npos;
  std::printf("frame %zx\n", blank ? 0 : std::hash<std::string>()(pixels));
  return reinterpret_cast<decltype(&eglSwapBuffers)>(dlsym(RTLD_NEXT, "eglSwapBuffers"))(display, surface);
}
