// The many ways to set a state, each of which must be named as its setter.
#include "scene.hpp"

using namespace scene;

namespace {

[[gnu::always_inline]] inline void inlined_helper() { glEnable(GL_BLEND); }

}  // namespace

GL_CASE(set_by_aliases, compat) {
  const GLuint program = flat_program();
  GLSTATEWATCH_SCOPE("sdk");
  glActiveTextureARB(GL_TEXTURE3);
  glBlendColorEXT(0.5F, 0, 0, 1);
  glUseProgramObjectARB(program);
}

GL_CASE(set_by_es_alias, es) {
  const auto glBindVertexArrayOES = extension<PFNGLBINDVERTEXARRAYPROC>("glBindVertexArrayOES");
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  GLSTATEWATCH_SCOPE("sdk");
  glBindVertexArrayOES(array);
}

GL_CASE(set_by_indexed_and_vector_forms, compat) {
  const GLint boxes[] = {1, 2, 3, 4};
  const GLfloat density[] = {0.5F};
  GLSTATEWATCH_SCOPE("sdk");
  glEnablei(GL_BLEND, 2);
  glScissorArrayv(5, 1, boxes);
  glFogfv(GL_FOG_DENSITY, density);
}

GL_CASE(set_by_direct_state_access, compat) {
  const auto translate = extension<PFNGLMATRIXTRANSLATEFEXTPROC>("glMatrixTranslatefEXT");
  const auto bind = extension<PFNGLBINDMULTITEXTUREEXTPROC>("glBindMultiTextureEXT");
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_3D, 1, &texture);
  GLSTATEWATCH_SCOPE("sdk");
  glBindTextureUnit(6, texture);
  bind(GL_TEXTURE2, GL_TEXTURE_2D, 9);
  translate(GL_PROJECTION, 1, 0, 0);
}

GL_CASE(set_by_multi_bind, core) {
  GLuint textures[2];
  GLuint sampler = 0;
  GLuint buffer = 0;
  glCreateTextures(GL_TEXTURE_2D, 2, textures);
  glCreateSamplers(1, &sampler);
  glCreateBuffers(1, &buffer);
  GLSTATEWATCH_SCOPE("sdk");
  glBindTextures(4, 2, textures);
  glBindSamplers(7, 1, &sampler);
  glBindBuffersBase(GL_UNIFORM_BUFFER, 3, 1, &buffer);
}

GL_CASE(set_by_delete, core) {
  const GLuint buffer = bind_new_buffer(GL_ARRAY_BUFFER);
  GLSTATEWATCH_SCOPE("sdk");
  glDeleteBuffers(1, &buffer);
}

GL_CASE(set_by_pop_attrib, compat) {
  glPushAttrib(GL_DEPTH_BUFFER_BIT);
  glDepthFunc(GL_GREATER);
  GLSTATEWATCH_SCOPE("sdk");
  glPopAttrib();
}

GL_CASE(set_by_call_list, compat) {
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glEnable(GL_FOG);
  glEndList();
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_BLEND);
  glCallList(list);
}

GL_CASE(set_by_last_setter, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glDepthFunc(GL_NEVER);
  glDepthFunc(GL_GREATER);
}

GL_CASE(set_by_valid_call_before_a_rejected_one, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glDepthFunc(GL_GREATER);
  glDepthFunc(GL_BLEND);
  glGetError();
}

GL_CASE(set_by_call_on_that_unit, core) {
  GLuint textures[2];
  glGenTextures(2, textures);
  GLSTATEWATCH_SCOPE("sdk");
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, textures[0]);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, textures[1]);
}

GL_CASE(set_by_inlined_helper, core) {
  GLSTATEWATCH_SCOPE("sdk");
  inlined_helper();
}

GL_CASE(leak_starts_in_a_late_frame, core) {
  for (int frame = 0; frame < 500; ++frame) {
    GLSTATEWATCH_BEGIN("sdk");
    if (frame >= 377 && frame < 380) glCullFace(GL_FRONT);
    GLSTATEWATCH_END();
    glCullFace(GL_BACK);
    swap();
  }
}

GL_CASE(error_raised_in_every_frame, core) {
  for (int frame = 0; frame < 10; ++frame) {
    GLSTATEWATCH_BEGIN("sdk");
    glFlush();
    glLineWidth(-1);
    glFlush();
    GLSTATEWATCH_END();
    cases::require(glGetError() == GL_INVALID_VALUE, "the host receives the error");
  }
}
