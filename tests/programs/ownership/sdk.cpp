#include "gl.hpp"
#include "parts.hpp"

namespace {

GLuint atlas = 0;

}  // namespace

void sdk_set_up() { glCreateTextures(GL_TEXTURE_2D, 1, &atlas); }

void sdk_draw(int frame) {
  glTextureParameteri(atlas, GL_TEXTURE_BASE_LEVEL, frame + 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void sdk_edit_bound_texture() { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3); }

void sdk_tear_down() { glDeleteTextures(1, &atlas); }
