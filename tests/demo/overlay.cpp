#include "overlay.hpp"

#include "program.hpp"

Overlay::Overlay() : program_(link_program("at.y < -0.75 ? vec4(1, 1, 1, 0.4) : vec4(0)")) {
  glGenVertexArrays(1, &vertex_array_);
}

void Overlay::draw() const {
  GLint game_program = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &game_program);
  const bool was_blending = glIsEnabled(GL_BLEND);

  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  // Two mistakes: the blend function is forgotten, and the game's vertex array was not 0.
  glBindVertexArray(0);
  if (!was_blending) glDisable(GL_BLEND);
  glUseProgram(game_program);
}
