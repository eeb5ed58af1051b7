// A host with a careless SDK. Define FIX as a header's name to have it pasted in before the SDK runs.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <glstatewatch.h>

#include <array>
#include <glstate/glstate.hpp>
#include <string_view>

namespace {

bool open_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const std::array<EGLint, 5> core{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core.data());
  return context != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

void set_up_host() {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 2);
}

void draw_sdk() {
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glEnableVertexAttribArray(2);  // In the host's vertex array.
  glUseProgram(0);               // Latent.
  GLuint name = 0;
  glGenBuffers(1, &name);
  glBindBufferBase(GL_UNIFORM_BUFFER, 5, name);
  glGenTextures(1, &name);
  glActiveTexture(GL_TEXTURE3);
  glBindTexture(GL_TEXTURE_2D, name);
  const std::array<GLuint, 4> pixels{};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());  // Inherits.
}

}  // namespace

int main(int argc, char** argv) {
  if (!open_context()) return 70;
  glstate::Context gl(eglGetProcAddress);
  set_up_host();
  GLSTATEWATCH_SCOPE("sdk");
#ifdef FIX
#include FIX
#endif
  if (argc > 1 && std::string_view(argv[1]) == "guarded; really") {
    const glstate::Guard everything(gl);
    draw_sdk();
  } else {
    draw_sdk();
  }
}
