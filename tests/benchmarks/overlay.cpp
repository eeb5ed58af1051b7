#include "overlay.hpp"

namespace {

GLuint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

}  // namespace

void overlay_draw(const OverlayObjects& objects) {
  const GLuint program = integer(GL_CURRENT_PROGRAM);
  const GLuint vertex_array = integer(GL_VERTEX_ARRAY_BINDING);
  const GLuint unit = integer(GL_ACTIVE_TEXTURE);
  const bool blending = glIsEnabled(GL_BLEND);
  glActiveTexture(GL_TEXTURE0);
  const GLuint texture = integer(GL_TEXTURE_BINDING_2D);

  glUseProgram(objects.program);
  glBindVertexArray(objects.vertex_array);
  glBindTexture(GL_TEXTURE_2D, objects.texture);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  for (int widget = 0; widget < 10; ++widget) {
    glUniform4f(objects.tint, 0, static_cast<float>(widget), 0, 1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }

  if (!blending) glDisable(GL_BLEND);
  glBindTexture(GL_TEXTURE_2D, texture);
  glActiveTexture(unit);
  glBindVertexArray(vertex_array);
  glUseProgram(program);
}
