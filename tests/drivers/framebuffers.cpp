// Attachments that are more than a name, and passes that a change of framebuffer would end.
#include <cstdio>

#include "host.hpp"

namespace {

using cases::argument_is;

GLint attached(GLenum part) {
  GLint value = 0;
  gl("glGetFramebufferAttachmentParameteriv", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, part, &value);
  return value;
}

void print_attached(const char* noun, GLenum part) {
  if (attached(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) {
    std::puts("detached");
  } else {
    std::printf("%s %d\n", noun, attached(part));
  }
}

void attach_2d(GLuint texture) {
  gl("glFramebufferTexture2D", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

void attach_layer(GLuint texture) {
  gl("glFramebufferTextureLayer", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, 0);
}

void begin_storage() {
  const GLuint texture = Host::generate("glGenTextures");
  gl("glBindTexture", GL_TEXTURE_2D, texture);
  gl("glTexStorage2D", GL_TEXTURE_2D, 1, GL_RGBA8, 8, 8);
  gl("glDisable", GL_DITHER);
  gl("glFramebufferTexturePixelLocalStorageANGLE", 0, texture, 0, 0, 0);
  constexpr GLenum kLoadZero = 0x96E3;
  gl("glBeginPixelLocalStorageANGLE", 1, &kLoadZero);
}

}  // namespace

// detach {2d,array} {bound,unbound}
CASE(detach) {
  const Host host;
  const GLenum target = argument_is(0, "2d") ? GL_TEXTURE_2D : GL_TEXTURE_2D_ARRAY;
  gl("glActiveTexture", GL_TEXTURE3);
  const GLuint texture = Host::bind_new_texture(target);
  if (argument_is(1, "unbound")) gl("glBindTexture", target, 0);
  gl("glActiveTexture", GL_TEXTURE0);
  Host::bind_new_framebuffer();
  target == GL_TEXTURE_2D ? attach_2d(texture) : attach_layer(texture);
  Host::run_sdk([] { attach_2d(0); });
  print_attached("texture", GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
}

// views {plainly,detach,shift}
CASE(views) {
  const Host host;
  const GLuint texture = Host::bind_new_texture(GL_TEXTURE_2D_ARRAY);
  Host::bind_new_framebuffer();
  const auto attach_from = [&](GLint first) {
    gl("glFramebufferTextureMultiviewOVR", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, first, 2);
  };
  attach_from(0);
  Host::run_sdk([&] {
    argument_is(0, "shift") ? attach_from(1) : attach_layer(argument_is(0, "plainly") ? texture : 0);
  });
  print_attached("views", GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR);
  print_attached("from", GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR);
}

// samples {plainly,detach}
CASE(samples) {
  const Host host;
  const GLuint texture = Host::bind_new_texture(GL_TEXTURE_2D);
  Host::bind_new_framebuffer();
  gl("glFramebufferTexture2DMultisampleEXT", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0,
     4);
  Host::run_sdk([&] { attach_2d(argument_is(0, "plainly") ? texture : 0); });
  std::printf("samples %d\n", Host::integer(GL_SAMPLES));
}

// storage {stencil,rebind}
CASE(storage) {
  const Host host;
  const GLuint framebuffer = Host::bind_new_framebuffer();
  begin_storage();
  Host::run_sdk([&] {
    if (argument_is(0, "stencil")) return gl("glStencilFunc", GL_ALWAYS, 0, ~0U);
    gl("glBindFramebuffer", GL_FRAMEBUFFER, 0);
    gl("glBindFramebuffer", GL_FRAMEBUFFER, framebuffer);
  });
  std::printf("planes %d\n", Host::integer(GL_PIXEL_LOCAL_STORAGE_ACTIVE_PLANES_ANGLE));
}

// The strict driver plays the extension, and says when its pass is broken.
CASE(stencil_in_a_pass) {
  const Host host;
  const GLuint texture = Host::bind_new_texture(GL_TEXTURE_2D);
  Host::bind_new_framebuffer();
  attach_2d(texture);
  gl("glStencilFunc", GL_ALWAYS, 0, 0xFF);
  gl("glBeginPassTEST");
  gl("glStartTilingQCOM", 0U, 0U, 1U, 1U, 0U);
  Host::run_sdk([] { gl("glStencilFunc", GL_ALWAYS, 0, 0xFF); });
}
