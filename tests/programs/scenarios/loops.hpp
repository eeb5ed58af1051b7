// What the cases with long loops share.
#pragma once

#include "last_run.hpp"

namespace scene {

inline constexpr int kTurns = 40;

inline GLuint made_by_sdk(GLenum target, GLenum binding) {
  GLuint texture = 0;
  GLSTATEWATCH_BEGIN("set-up");
  const GLint saved = integer(binding);
  glGenTextures(1, &texture);
  glBindTexture(target, texture);
  glBindTexture(target, saved);
  GLSTATEWATCH_END();
  return texture;
}

}  // namespace scene
