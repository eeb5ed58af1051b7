// The host of the benchmarks.
#pragma once

#include "scene.hpp"

struct World {
  static constexpr int kTextures = 15;

  World() {
    for (GLuint& texture : textures) {
      texture = scene::bind_new_texture();
      glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    }
  }

  void draw_one(int object) const {
    glActiveTexture(GL_TEXTURE0 + object % 2);
    glBindTexture(GL_TEXTURE_2D, textures[object % kTextures]);
    glDepthMask(object % 8 != 0);
    glUniform4f(tint, static_cast<float>(object), 0, 0, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  void draw(int objects) const {
    glUseProgram(program);
    glBindVertexArray(vertex_array);
    glBlendFunc(GL_ONE, GL_ZERO);
    for (int object = 0; object < objects; ++object) draw_one(object);
  }

  GLuint program = scene::flat_program();
  GLint tint = glGetUniformLocation(program, "tint");
  GLuint vertex_array = scene::bind_new_vertex_array();
  GLuint textures[kTextures] = {};
};
