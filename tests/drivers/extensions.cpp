// State that a context has by an extension, and the rarer ways to set common state.
#include <array>
#include <cstdio>
#include <map>

#include "host.hpp"

namespace {

using cases::argument_is;

void begin_query(const char* suffix, GLenum target) {
  gl((std::string("glBeginQuery") + suffix).c_str(), target,
     Host::generate((std::string("glGenQueries") + suffix).c_str()));
}

void set_texture(GLenum token, GLint value) { gl("glTexParameteri", GL_TEXTURE_2D, token, value); }

void bind_pbuffer() {
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_BIND_TO_TEXTURE_RGBA, EGL_TRUE, EGL_NONE};
  const EGLint shape[] = {
      EGL_WIDTH,      16,      EGL_HEIGHT, 16, EGL_TEXTURE_FORMAT, EGL_TEXTURE_RGBA, EGL_TEXTURE_TARGET,
      EGL_TEXTURE_2D, EGL_NONE};
  EGLDisplay display = eglGetCurrentDisplay();
  EGLConfig config = nullptr;
  EGLint found = 0;
  eglChooseConfig(display, wanted, &config, 1, &found);
  cases::require(
      eglBindTexImage(display, eglCreatePbufferSurface(display, config, shape), EGL_BACK_BUFFER) != 0,
      "eglBindTexImage");
}

std::map<std::string, void (*)()> leaks() {
  return {
      {"pack_subimage", [] { gl("glPixelStorei", GL_PACK_ROW_LENGTH, 3); }},
      {"wrap_r", [] { set_texture(GL_TEXTURE_WRAP_R, GL_MIRRORED_REPEAT); }},
      {"max_level", [] { set_texture(GL_TEXTURE_MAX_LEVEL, 2); }},
      {"border",
       [] {
         gl("glTexParameterfv", GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR,
            std::array{0.F, 1.F, 0.F, 1.F}.data());
       }},
      {"read_buffer", [] { gl("glReadBufferNV", GL_NONE); }},
      {"occlusion", [] { begin_query("EXT", GL_ANY_SAMPLES_PASSED); }},
      {"primitives", [] { begin_query("", GL_PRIMITIVES_GENERATED); }},
      {"pipeline", [] { gl("glBindProgramPipelineEXT", Host::generate("glGenProgramPipelinesEXT")); }},
      {"bounding_box", [] { gl("glPrimitiveBoundingBoxEXT", 0.F, 0.F, 0.F, 1.F, 1.F, 1.F, 1.F, 1.F); }},
      {"wireframe", [] { gl("glPolygonModeANGLE", GL_FRONT_AND_BACK, GL_LINE); }},
      {"reverse_rows", [] { gl("glPixelStorei", GL_PACK_REVERSE_ROW_ORDER_ANGLE, 1); }},
      {"pack_invert", [] { gl("glPixelStorei", GL_PACK_INVERT_MESA, 1); }},
      {"flip_y", [] { gl("glFramebufferParameteri", GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, 1); }},
      {"two_side", [] { gl("glEnable", GL_STENCIL_TEST_TWO_SIDE_EXT); }},
      {"stencil_face", [] { gl("glActiveStencilFaceEXT", GL_BACK); }},
      {"default_store", [] { gl("glClientAttribDefaultEXT", GL_CLIENT_PIXEL_STORE_BIT); }},
      {"default_arrays", [] { gl("glClientAttribDefaultEXT", GL_CLIENT_VERTEX_ARRAY_BIT); }},
      {"restart", [] { gl("glEnableClientState", GL_PRIMITIVE_RESTART_NV); }},
      {"stencil_ati", [] { gl("glStencilFuncSeparateATI", GL_ALWAYS, GL_LESS, 0, 0xFF); }},
      {"pbuffer", bind_pbuffer},
  };
}

}  // namespace

// leak NAME
CASE(leak) {
  const Host host;
  Host::bind_new_texture(GL_TEXTURE_2D);
  Host::bind_new_framebuffer();
  gl("glPixelStorei", GL_UNPACK_ALIGNMENT, 1);
  gl("glEnableVertexAttribArray", 2);
  Host::run_sdk(leaks().at(cases::argument(0)));
}

// under_push TOKEN: trusts glPushAttrib to save the switch.
CASE(under_push) {
  const Host host;
  Host::run_sdk([] {
    gl("glPushAttrib", GL_ALL_ATTRIB_BITS);
    gl("glDisable", cases::number(0));
    gl("glPopAttrib");
  });
}

// mapping BEFORE AFTER, each of them none, plain or persistent
CASE(mapping) {
  const Host host;
  constexpr GLbitfield kPersistent = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT;
  gl("glBindBuffer", GL_ARRAY_BUFFER, Host::generate("glGenBuffers"));
  gl("glBufferStorage", GL_ARRAY_BUFFER, GLsizeiptr{64}, nullptr, kPersistent);
  const auto map = [](int which) {
    if (argument_is(which, "none")) return;
    gl("glMapBufferRange", GL_ARRAY_BUFFER, GLintptr{0}, GLsizeiptr{64},
       argument_is(which, "plain") ? GLbitfield{GL_MAP_WRITE_BIT} : kPersistent);
  };
  map(0);
  Host::run_sdk([&] {
    if (!argument_is(0, "none")) gl("glUnmapBuffer", GL_ARRAY_BUFFER);
    map(1);
  });
  GLint mapped = 0;
  gl("glGetBufferParameteriv", GL_ARRAY_BUFFER, GL_BUFFER_MAPPED, &mapped);
  std::printf("mapped %d\n", mapped);
}
