// Two builds of one plugin.
#include "gl.hpp"

extern "C" {

GLuint make_texture() {
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureParameteri(texture, GL_TEXTURE_MAX_LEVEL, EDITION);
  return texture;
}

void drop_texture(GLuint texture) { glDeleteTextures(1, &texture); }
}
