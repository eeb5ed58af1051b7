// Someone else's preloaded library, which hooks one GL function and says when it is called.
#include <dlfcn.h>

#include <cstdio>

#include "gl.hpp"

void glDepthFunc(GLenum func) {
  std::printf("other preload saw glDepthFunc(%#x)\n", func);
  reinterpret_cast<decltype(&glDepthFunc)>(dlsym(RTLD_NEXT, "glDepthFunc"))(func);
}
