// A game with no window, which marks its call into the overlay as a region.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glstatewatch.h>

#include <cstdio>

#include "overlay.hpp"
#include "program.hpp"

namespace {

bool open_headless_context() {
  const EGLint format[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  EGLConfig config = nullptr;
  EGLint found = 0;
  if (!eglInitialize(display, nullptr, nullptr) || !eglChooseConfig(display, format, &config, 1, &found)) {
    return false;
  }
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
  return context != EGL_NO_CONTEXT && eglMakeCurrent(display, surface, surface, context);
}

class Scene {
 public:
  Scene() { glGenVertexArrays(1, &vertex_array_); }

  void draw_world() const {
    glUseProgram(program_);
    glBindVertexArray(vertex_array_);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  // Relies on what draw_world() set.
  static void draw_glow() {
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
  }

 private:
  GLuint program_ = link_flat_program("vec4(0.1, 0.3, 0.1, 1.0)");
  GLuint vertex_array_ = 0;
};

}  // namespace

int main() {
  if (!open_headless_context()) {
    std::fputs("game: cannot make an OpenGL ES 3 context on Mesa's surfaceless EGL platform\n", stderr);
    return 1;
  }
  const Scene scene;
  const Overlay overlay;
  for (int frame = 0; frame < 60; ++frame) {
    scene.draw_world();
    {
      GLSTATEWATCH_SCOPE("overlay");
      overlay.draw();
    }
    Scene::draw_glow();
    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
  }
}
