// A game with no window, which has an overlay draw between two of its own draws.
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <cstdio>

#include "overlay.hpp"
#include "program.hpp"

namespace {

bool open_headless_context() {
  const EGLint format[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, 192, EGL_HEIGHT, 128, EGL_NONE};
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
    glUseProgram(world_);
    glBindVertexArray(vertex_array_);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  // Relies on what draw_world() set.
  void draw_glow() const {
    glUseProgram(glow_);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_BLEND);
  }

 private:
  // Hills under a sky, and a sun whose light is to be added to them.
  GLuint world_ = link_program(
      "at.y < 0.15 * sin(4.0 * at.x) - 0.3 ? vec4(0.1, 0.45, 0.2, 1) : vec4(0.2, 0.45 - 0.2 * at.y, 0.8, 1)");
  GLuint glow_ = link_program(
      "vec4(vec3(1, 0.8, 0.2) * max(0.0, 1.6 - 2.0 * length(vec2(1.5 * at.x - 0.5, at.y - 0.2))),"
      "     length(vec2(1.5 * at.x - 0.5, at.y - 0.2)) < 0.8)");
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
    overlay.draw();
    scene.draw_glow();
    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
  }
}
