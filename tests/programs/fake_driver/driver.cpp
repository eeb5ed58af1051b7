// An EGL and OpenGL ES 2.0 driver whose only state is blending and the error flag.
// ThreadSanitizer cannot see Mesa's own locking, and Mesa cannot be made to lose a context.
#include <EGL/egl.h>
#include <GLES2/gl2.h>

#include <atomic>
#include <cstring>

#include "driver.hpp"

namespace {

struct Context {
  bool blend = false;
  bool lost = false;
  GLenum error = GL_NO_ERROR;
};

constexpr GLenum kContextLost = 0x0507;

int only_display = 0;
// Relaxed, so that the driver adds no ordering that could hide a race in the shim.
std::atomic<GLuint> last_name{0};
thread_local Context* current = nullptr;
thread_local EGLSurface current_surface = EGL_NO_SURFACE;

GLuint new_name() { return last_name.fetch_add(1, std::memory_order_relaxed) + 1; }

void set_enabled(GLenum cap, bool on) {
  if (cap == GL_BLEND) current->blend = on;
  if (cap == 0xbad && current->error == GL_NO_ERROR) current->error = GL_INVALID_ENUM;
}

template <class Number>
void get(GLenum name, Number* value) {
  if (current->lost) return;
  switch (name) {
    case GL_BLEND:
      *value = current->blend;
      break;
    case GL_ACTIVE_TEXTURE:
      *value = static_cast<Number>(GL_TEXTURE0);
      break;
    case GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS:
    case GL_MAX_VERTEX_ATTRIBS:
      *value = 8;
      break;
    default:
      *value = 0;
  }
}

long do_nothing() { return 0; }

}  // namespace

void lose_current_context() {
  current->lost = true;
  current->error = kContextLost;
}

EGLDisplay eglGetPlatformDisplay(EGLenum, void*, const EGLAttrib*) { return &only_display; }
EGLBoolean eglInitialize(EGLDisplay, EGLint*, EGLint*) { return EGL_TRUE; }
EGLBoolean eglBindAPI(EGLenum) { return EGL_TRUE; }
EGLBoolean eglSwapBuffers(EGLDisplay, EGLSurface) { return EGL_TRUE; }
EGLContext eglGetCurrentContext() { return current; }
EGLSurface eglGetCurrentSurface(EGLint) { return current_surface; }
EGLContext eglCreateContext(EGLDisplay, EGLConfig, EGLContext, const EGLint*) { return new Context; }

EGLBoolean eglChooseConfig(EGLDisplay display, const EGLint*, EGLConfig* configs, EGLint, EGLint* found) {
  *configs = display;
  *found = 1;
  return EGL_TRUE;
}

EGLSurface eglCreatePbufferSurface(EGLDisplay, EGLConfig, const EGLint*) {
  return reinterpret_cast<EGLSurface>(static_cast<EGLAttrib>(new_name()));
}

EGLBoolean eglDestroyContext(EGLDisplay, EGLContext context) {
  delete static_cast<Context*>(context);
  return EGL_TRUE;
}

EGLBoolean eglMakeCurrent(EGLDisplay, EGLSurface draw, EGLSurface, EGLContext context) {
  current = static_cast<Context*>(context);
  current_surface = draw;
  return EGL_TRUE;
}

void glEnable(GLenum cap) { set_enabled(cap, true); }
void glDisable(GLenum cap) { set_enabled(cap, false); }
GLboolean glIsEnabled(GLenum cap) { return cap == GL_BLEND && current->blend && !current->lost; }
void glGetBooleanv(GLenum name, GLboolean* value) { get(name, value); }
void glGetIntegerv(GLenum name, GLint* value) { get(name, value); }
void glGetFloatv(GLenum name, GLfloat* value) { get(name, value); }
void glDeleteTextures(GLsizei, const GLuint*) {}

void glGenTextures(GLsizei count, GLuint* names) {
  for (GLsizei index = 0; index < count; ++index) names[index] = new_name();
}

GLenum glGetError() {
  const GLenum error = current->error;
  current->error = GL_NO_ERROR;
  return error;
}

const GLubyte* glGetString(GLenum name) {
  const char* text = name == GL_VERSION ? "OpenGL ES 2.0" : name == GL_EXTENSIONS ? "" : "fake driver";
  return reinterpret_cast<const GLubyte*>(text);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char* name) {
  using Address = __eglMustCastToProperFunctionPointerType;
#define ENTRY(function) {#function, reinterpret_cast<Address>(function)}
  const struct {
    const char* name;
    Address address;
  } entries[] = {ENTRY(glEnable),      ENTRY(glDisable),       ENTRY(glIsEnabled), ENTRY(glGetBooleanv),
                 ENTRY(glGetIntegerv), ENTRY(glGetFloatv),     ENTRY(glGetError),  ENTRY(glGetString),
                 ENTRY(glGenTextures), ENTRY(glDeleteTextures)};
  for (const auto& entry : entries) {
    if (std::strcmp(entry.name, name) == 0) return entry.address;
  }
  return reinterpret_cast<Address>(do_nothing);
}
