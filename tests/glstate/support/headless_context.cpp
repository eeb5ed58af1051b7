#include "headless_context.hpp"

#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <array>
#include <cstdio>
#include <cstdlib>

namespace {

void require(bool worked, const char* step) {
  if (worked) return;
  std::fprintf(stderr, "%s failed with EGL error %#x\n", step, eglGetError());
  std::abort();
}

// Such as "3.0". Mesa has its own variables for this.
const char* angle_version() { return std::getenv("TEST_ANGLE_VERSION"); }

EGLDisplay display() {
  static EGLDisplay opened = [] {
    EGLDisplay headless = angle_version() != nullptr
                              ? eglGetDisplay(EGL_DEFAULT_DISPLAY)
                              : eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    require(eglInitialize(headless, nullptr, nullptr) != 0, "eglInitialize");
    return headless;
  }();
  return opened;
}

std::string debug_name(const std::string& name) { return angle_version() != nullptr ? name + "KHR" : name; }

template <class Function>
Function function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

}  // namespace

HeadlessContext::HeadlessContext(std::string_view profile) {
  require(profile == "core" || profile == "compat" || profile == "es", "choosing a profile");
  const EGLint format[][2] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
                              {EGL_RENDERABLE_TYPE, profile == "es" ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT},
                              {EGL_RED_SIZE, 8},
                              {EGL_DEPTH_SIZE, 24},
                              {EGL_STENCIL_SIZE, 8},
                              {EGL_NONE, EGL_NONE}};
  EGLConfig config = nullptr;
  EGLint found = 0;
  require(eglChooseConfig(display(), format[0], &config, 1, &found) != 0 && found == 1, "eglChooseConfig");
  const EGLint size[] = {EGL_WIDTH, 64, EGL_HEIGHT, 64, EGL_NONE};
  surface_ = eglCreatePbufferSurface(display(), config, size);

  // From 3.2 on, EGL's default profile is core.
  std::array<EGLint, 7> version = {EGL_CONTEXT_MAJOR_VERSION, profile == "core" ? 3 : 2,
                                   EGL_CONTEXT_MINOR_VERSION, profile == "core" ? 2 : 0, EGL_NONE};
  if (const char* exact = angle_version()) {
    constexpr EGLint kBackwardsCompatible = 0x3483;  // Of EGL_ANGLE_create_context_backwards_compatible.
    version = {EGL_CONTEXT_MAJOR_VERSION,
               exact[0] - '0',
               EGL_CONTEXT_MINOR_VERSION,
               exact[2] - '0',
               kBackwardsCompatible,
               EGL_FALSE,
               EGL_NONE};
  }
  eglBindAPI(profile == "es" ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  context_ = eglCreateContext(display(), config, EGL_NO_CONTEXT, version.data());
  require(context_ != EGL_NO_CONTEXT, "eglCreateContext");
  require(eglMakeCurrent(display(), surface_, surface_, context_) != 0, "eglMakeCurrent");
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display(), context_);
  eglDestroySurface(display(), surface_);
}

void HeadlessContext::listen() {
  const auto control = function<PFNGLDEBUGMESSAGECONTROLPROC>(debug_name("glDebugMessageControl").c_str());
  control(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
  // These only echo the tests' own calls.
  control(GL_DONT_CARE, GL_DEBUG_TYPE_PUSH_GROUP, GL_DONT_CARE, 0, nullptr, GL_FALSE);
  control(GL_DONT_CARE, GL_DEBUG_TYPE_POP_GROUP, GL_DONT_CARE, 0, nullptr, GL_FALSE);
  control(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
  function<PFNGLENABLEPROC>("glEnable")(GL_DEBUG_OUTPUT);
}

std::string HeadlessContext::complaints() {
  static const auto get_error = function<PFNGLGETERRORPROC>("glGetError");
  static const auto get_log =
      function<PFNGLGETDEBUGMESSAGELOGPROC>(debug_name("glGetDebugMessageLog").c_str());
  std::string lines;
  if (const GLenum error = get_error(); error != GL_NO_ERROR) lines = "error " + std::to_string(error) + "\n";
  std::array<char, 4096> message{};
  while (get_log(1, message.size(), nullptr, nullptr, nullptr, nullptr, nullptr, message.data()) != 0) {
    lines.append(message.data()).append("\n");
  }
  return lines;
}
