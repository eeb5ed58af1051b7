// A program that links no GL library, and reaches GL through the dynamic loader alone.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <glstatewatch.h>
#include <link.h>

#include <cstdio>
#include <initializer_list>

#include "gl.hpp"
#include "library.hpp"

#include <GL/glx.h>

namespace {

void* window_library = nullptr;
void* gl_library = nullptr;
void* (*look_up)(const char*) = nullptr;

// The prototype gives only the type: nothing is linked.
#define DYNAMIC(name) reinterpret_cast<decltype(&(name))>(look_up(#name))

void* by_dlsym(const char* name) {
  void* address = dlsym(window_library, name);
  return address ? address : dlsym(gl_library, name);
}

// As epoxy does, this gets GetProcAddress from GetProcAddress.
void use_get_proc_address(const char* name) {
  look_up = function_in<void*(const char*)>(window_library, name);
  look_up = reinterpret_cast<decltype(look_up)>(look_up(name));
}

void leak() {
  GLSTATEWATCH_SCOPE("sdk");
  DYNAMIC(glEnable)(GL_BLEND);
  DYNAMIC(glActiveTexture)(GL_TEXTURE2);
}

void leak_on_egl() {
  EGLDisplay display = DYNAMIC(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  cases::require(DYNAMIC(eglInitialize)(display, nullptr, nullptr), "eglInitialize");
  const EGLint format[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
                           EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint found = 0;
  DYNAMIC(eglChooseConfig)(display, format, &config, 1, &found);
  EGLSurface surface = DYNAMIC(eglCreatePbufferSurface)(display, config, nullptr);
  EGLContext context = DYNAMIC(eglCreateContext)(display, config, EGL_NO_CONTEXT, version);
  cases::require(DYNAMIC(eglMakeCurrent)(display, surface, surface, context), "eglMakeCurrent");
  leak();
  DYNAMIC(eglSwapBuffers)(display, surface);
  DYNAMIC(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  DYNAMIC(eglTerminate)(display);
}

void leak_on_glx() {
  Display* display = XOpenDisplay(nullptr);
  cases::require(display, "XOpenDisplay");
  const int format[] = {GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_DOUBLEBUFFER, True, None};
  const int size[] = {GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None};
  int found = 0;
  GLXFBConfig config = DYNAMIC(glXChooseFBConfig)(display, DefaultScreen(display), format, &found)[0];
  const GLXDrawable drawable = DYNAMIC(glXCreatePbuffer)(display, config, size);
  GLXContext context = DYNAMIC(glXCreateNewContext)(display, config, GLX_RGBA_TYPE, nullptr, True);
  cases::require(DYNAMIC(glXMakeCurrent)(display, drawable, context), "glXMakeCurrent");
  leak();
  DYNAMIC(glXSwapBuffers)(display, drawable);
}

void open_egl(int flags = RTLD_LOCAL) {
  window_library = open_library("libEGL.so.1", flags);
  gl_library = open_library("libGLESv2.so.2", flags);
  look_up = by_dlsym;
}

}  // namespace

CASE(egl_by_dlsym) {
  open_egl();
  leak_on_egl();
}

CASE(egl_by_default_scope) {
  open_egl(RTLD_GLOBAL);
  window_library = gl_library = RTLD_DEFAULT;
  leak_on_egl();
}

CASE(egl_by_get_proc_address) {
  window_library = open_library("libEGL.so.1");
  use_get_proc_address("eglGetProcAddress");
  leak_on_egl();
}

// The argument names the library.
CASE(glx_by_dlsym) {
  window_library = gl_library = open_library(cases::argument(0));
  look_up = by_dlsym;
  leak_on_glx();
}

// The argument names the function.
CASE(glx_by_get_proc_address) {
  window_library = open_library("libGL.so.1");
  use_get_proc_address(cases::argument(0));
  leak_on_glx();
}

CASE(unload_and_reload) {
  for (int round = 0; round < 3; ++round) {
    open_egl();
    leak_on_egl();
    dlclose(gl_library);
    dlclose(window_library);
  }
}

// The plugin is found through this program's RUNPATH.
CASE(local_plugin) { function_in(open_library("libgl_plugin.so"), "open_context_and_leak")(); }

// The remaining cases print what must be the same with and without the shim.
CASE(look_up_without_gl) {
  for (const char* name : {"glEnable", "eglGetProcAddress", "glXSwapBuffers", "puts"}) {
    const bool found = dlsym(RTLD_DEFAULT, name) != nullptr;
    std::printf("%s: found %d, error %d\n", name, found, dlerror() != nullptr);
  }
}

CASE(look_up_in_wrong_library) {
  open_egl();
  std::printf("desktop call in ES: %d\n", dlsym(gl_library, "glBegin") != nullptr);
  std::printf("GL call in libc: %d\n", dlsym(open_library("libc.so.6"), "glEnable") != nullptr);
  use_get_proc_address("eglGetProcAddress");
  std::printf("unknown call: %d\n", look_up("glUnknownToTheRegistry") != nullptr);
}

CASE(look_up_relative_to_caller) {
  void* first = open_library("libfirst_in_chain.so");
  std::printf("next: %d\n", function_in<int()>(first, "position_of_next")());
  std::printf("default: %d\n", function_in<int()>(first, "position_of_default")());
}

CASE(list_loaded_libraries) {
  GLSTATEWATCH_BEGIN("no GL");
  GLSTATEWATCH_END();
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void*) { return std::puts(module->dlpi_name) < 0 ? 1 : 0; }, nullptr);
}
