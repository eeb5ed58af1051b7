#include "headless.hpp"

#include <EGL/eglext.h>

#include <cstdlib>
#include <cstring>

#include "cases.hpp"

namespace scene {
namespace {

Profile opened = Profile::core;
EGLConfig config = nullptr;

// The bound API is per thread.
void bind_api() {
  cases::require(eglBindAPI(opened == Profile::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API), "eglBindAPI");
}

}  // namespace

EGLDisplay display = EGL_NO_DISPLAY;
EGLSurface surface = EGL_NO_SURFACE;
EGLContext context = EGL_NO_CONTEXT;
void (*after_open)() = nullptr;

Profile profile_named(const char* name) {
  if (std::strcmp(name, "es") == 0) return Profile::es;
  if (std::strcmp(name, "compat") == 0) return Profile::compat;
  cases::require(std::strcmp(name, "core") == 0, "the profile is core, compat or es");
  return Profile::core;
}

Profile profile() { return opened; }

void open(Profile wanted) {
  opened = wanted;
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  cases::require(eglInitialize(display, nullptr, nullptr), "eglInitialize");
  const EGLint api = wanted == Profile::es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT;
  const EGLint format[][2] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
                              {EGL_RENDERABLE_TYPE, api},
                              {EGL_RED_SIZE, 8},
                              {EGL_ALPHA_SIZE, 8},
                              {EGL_DEPTH_SIZE, 24},
                              {EGL_STENCIL_SIZE, 8},
                              {EGL_NONE, EGL_NONE}};
  EGLint found = 0;
  cases::require(eglChooseConfig(display, format[0], &config, 1, &found) && found, "eglChooseConfig");
  surface = create_surface();
  context = create_context();
  make_current(context);
  if (after_open != nullptr) after_open();
}

int earlier_runs() {
  const char* runs = std::getenv("EARLIER_RUNS");
  return runs == nullptr ? 0 : std::atoi(runs);
}

EGLContext create_context(EGLContext share) {
  // From 3.2 on, EGL's default profile is core.
  const EGLint attributes[][5] = {{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE},
                                  {EGL_NONE},
                                  {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE}};
  bind_api();
  EGLContext created = eglCreateContext(display, config, share, attributes[static_cast<int>(opened)]);
  cases::require(created != EGL_NO_CONTEXT, "eglCreateContext");
  return created;
}

EGLSurface create_surface() {
  const EGLint size[] = {EGL_WIDTH, kSize, EGL_HEIGHT, kSize, EGL_NONE};
  EGLSurface created = eglCreatePbufferSurface(display, config, size);
  cases::require(created != EGL_NO_SURFACE, "eglCreatePbufferSurface");
  return created;
}

void make_current(EGLContext next, EGLSurface target) {
  bind_api();
  cases::require(eglMakeCurrent(display, target, target, next), "eglMakeCurrent");
}

void release() { make_current(EGL_NO_CONTEXT, EGL_NO_SURFACE); }

void swap() { eglSwapBuffers(display, eglGetCurrentSurface(EGL_DRAW)); }

}  // namespace scene
