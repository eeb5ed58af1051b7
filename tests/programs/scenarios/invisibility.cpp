// These cases print what a program can observe. The output must be the same when it is watched.
#include <dlfcn.h>

#include <cerrno>
#include <exception>

#include "scene.hpp"

using namespace scene;

namespace {

void observe(const char* step) {
  const GLenum first = glGetError();
  const GLenum second = glGetError();
  std::printf("%s: errors %#x %#x, unit %#x, texture %d\n", step, first, second, integer(GL_ACTIVE_TEXTURE),
              integer(GL_TEXTURE_BINDING_2D));
}

void leak() {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_BLEND);
}

}  // namespace

GL_CASE(observe_errors, compat) {
  print_debug_messages();
  glActiveTexture(GL_TEXTURE5);
  leak();
  observe("no error");

  glEnable(0xbad);
  leak();
  observe("error before");

  GLSTATEWATCH_BEGIN("sdk");
  glLineWidth(-1);
  GLSTATEWATCH_END();
  observe("error inside");

  // GL keeps only the first of these.
  glEnable(0xbad);
  GLSTATEWATCH_BEGIN("sdk");
  glLineWidth(-1);
  GLSTATEWATCH_END();
  glPopMatrix();
  observe("errors before, inside and after");

  glEnable(0xbad);
  GLSTATEWATCH_BEGIN("sdk");
  observe("the host's error, read inside");
  GLSTATEWATCH_END();
}

GL_CASE(observe_error_per_context, core) {
  glEnable(0xbad);
  leak();
  make_current(create_context());
  observe("other context");
  make_current(context);
  observe("first context");
}

GL_CASE(observe_debug_log, core) {
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(0xbad);
  leak();
  std::printf("logged messages: %d\n", integer(GL_DEBUG_LOGGED_MESSAGES));
}

GL_CASE(observe_between_begin_and_end, compat) {
  print_debug_messages();
  for (int run = 0; run < 3; ++run) {
    glBegin(GL_POINTS);
    GLSTATEWATCH_BEGIN("sdk");
    glVertex2f(0, 0);
    GLSTATEWATCH_END();
    glEnd();
  }
  observe("after glEnd");
}

GL_CASE(observe_list_being_compiled, compat) {
  print_debug_messages();
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  for (int run = 0; run < 3; ++run) leak();
  glEndList();
  glActiveTexture(GL_TEXTURE2);
  glCallList(list);
  observe("list replayed");
}

CASE(observe_without_context) {
  open(Profile::core);
  release();
  for (int run = 0; run < 3; ++run) leak();
  make_current(context);
  observe("current again");
}

GL_CASE(observe_pack_buffer, compat) {
  print_debug_messages();
  bind_new_buffer(GL_PIXEL_PACK_BUFFER);
  glPixelStorei(GL_PACK_ROW_LENGTH, 40);
  leak();
  unsigned char first = 1;
  glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, 1, &first);
  std::printf("byte %d, buffer %d, row %d\n", first, integer(GL_PIXEL_PACK_BUFFER_BINDING),
              integer(GL_PACK_ROW_LENGTH));
  observe("pack buffer");
}

GL_CASE(observe_high_unit_and_selectors, compat) {
  print_debug_messages();
  glMatrixMode(GL_TEXTURE);
  glClientActiveTexture(GL_TEXTURE3);
  glActiveTexture(GL_TEXTURE0 + integer(GL_MAX_TEXTURE_COORDS) + 1);
  leak();
  std::printf("mode %#x, client unit %#x\n", integer(GL_MATRIX_MODE), integer(GL_CLIENT_ACTIVE_TEXTURE));
  observe("past the fixed-function units");
}

// A name from glGen* is no object until it is first bound, so the watcher must not bind it.
GL_CASE(observe_object_names, es) {
  print_debug_messages();
  GLuint unbound = 0;
  glGenTextures(1, &unbound);
  const GLuint deleted = bind_new_texture();
  GLSTATEWATCH_BEGIN("sdk");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3);
  glDeleteTextures(1, &deleted);
  GLSTATEWATCH_END();
  std::printf("objects: %d %d\n", glIsTexture(unbound), glIsTexture(deleted));
  std::printf("next name: %u\n", bind_new_texture());
  observe("names");
}

GL_CASE(observe_errno, core) {
  for (int run = 0; run < 2; ++run) {
    errno = EDOM;
    leak();
    glDisable(GL_BLEND);
    std::printf("errno: %d\n", errno);
  }
}

GL_CASE(observe_dlerror, core) {
  // The driver binds its own functions on first use, so let that happen first.
  glEnable(GL_BLEND);
  glDisable(GL_BLEND);
  cases::require(!dlopen("libnothing-here.so", RTLD_NOW), "dlopen fails");
  leak();
  const char* pending = dlerror();
  std::printf("pending: %s\n", pending ? pending : "none");
  glDisable(GL_BLEND);
  leak();
  std::printf("new error: %d\n", dlerror() != nullptr);
  const bool found = dlsym(RTLD_DEFAULT, "glNoSuchFunction") != nullptr;
  std::printf("unknown symbol: %d, error: %d\n", found, dlerror() != nullptr);
  const bool known = dlsym(RTLD_DEFAULT, "glEnable") != nullptr;
  std::printf("known symbol: %d, error: %d\n", known, dlerror() != nullptr);
}

// Uses only what GL 2.1 and ES 2.0 both have. The argument is the profile.
CASE(observe_any_context) {
  open(profile_named(cases::argument(0)));
  print_debug_messages();
  const GLuint texture = bind_new_texture();
  const GLuint buffer = bind_new_buffer(GL_ARRAY_BUFFER);
  for (int run = 0; run < 3; ++run) {
    GLSTATEWATCH_BEGIN("sdk");
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glEnable(GL_BLEND);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindTexture(GL_TEXTURE_2D, 0);
    const GLuint own = bind_new_buffer(GL_ARRAY_BUFFER);
    glDeleteBuffers(1, &own);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    GLSTATEWATCH_END();
    glDisable(GL_BLEND);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    observe("frame");
  }
}

// The watcher makes some calls itself, to see their outcome.
GL_CASE(observe_exception_from_debug_callback, core) {
  glEnable(GL_DEBUG_OUTPUT);
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(
      [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar*, const void*) { throw std::exception(); },
      nullptr);
  try {
    glGenTextures(-1, nullptr);
    std::puts("not thrown");
  } catch (const std::exception&) {
    std::puts("caught");
  }
  GLSTATEWATCH_SCOPE("sdk");
}

GL_CASE(observe_pop_of_a_current_value, compat) {
  glNormal3f(5, 0, 0);
  glPushAttrib(GL_CURRENT_BIT);
  glNormal3f(4, 0, 0);
  GLSTATEWATCH_BEGIN("sdk");
  GLSTATEWATCH_END();
  glPopAttrib();
  GLfloat normal[3] = {};
  glGetFloatv(GL_CURRENT_NORMAL, normal);
  std::printf("normal %g\n", normal[0]);
}
