// Leaks of fixed-function state, and of state that has no getter.
#include "scene.hpp"

using namespace scene;

namespace {

GLuint finished_query() {
  GLuint query = 0;
  glGenQueries(1, &query);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  glEndQuery(GL_SAMPLES_PASSED);
  return query;
}

}  // namespace

GL_CASE(current_colour_left_set, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glColor4f(1, 0, 0, 1);
  glRectf(-1, -1, 0, 0);
}

GL_CASE(colour_set_between_begin_and_end, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glBegin(GL_POINTS);
  glColor3ub(0, 255, 0);
  glVertex2f(0, 0);
  glEnd();
}

GL_CASE(matrices_pushed_and_never_popped, compat) {
  glTranslatef(0, 0, -5);
  GLSTATEWATCH_SCOPE("sdk");
  glMatrixMode(GL_PROJECTION);
  glPushMatrix();
  glScalef(2, 2, 1);
  glMatrixMode(GL_MODELVIEW);
  glPushMatrix();
  glLoadIdentity();
}

GL_CASE(texture_environment_outside_pushed_mask, compat) {
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
  GLSTATEWATCH_SCOPE("sdk");
  glPushAttrib(GL_ENABLE_BIT);
  glEnable(GL_TEXTURE_2D);
  glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_MODULATE);
  glPopAttrib();
}

GL_CASE(attributes_pushed_and_never_popped, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glPushAttrib(GL_ENABLE_BIT);
  glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
}

GL_CASE(lighting_left_set, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_LIGHT2);
  glLightf(GL_LIGHT2, GL_SPOT_EXPONENT, 4);
  glMaterialf(GL_BACK, GL_SHININESS, 8);
}

GL_CASE(texture_generation_left_set, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glActiveTexture(GL_TEXTURE1);
  glTexGeni(GL_T, GL_TEXTURE_GEN_MODE, GL_SPHERE_MAP);
  glActiveTexture(GL_TEXTURE0);
}

GL_CASE(clip_plane_left_set, compat) {
  const GLdouble plane[] = {0, 1, 0, 2};
  GLSTATEWATCH_SCOPE("sdk");
  glClipPlane(GL_CLIP_PLANE0, plane);
  glEnable(GL_CLIP_PLANE0);
}

GL_CASE(colour_material_changes_the_material, compat) {
  glColorMaterial(GL_FRONT, GL_EMISSION);
  glEnable(GL_COLOR_MATERIAL);
  glColor4f(0, 0, 1, 1);
  GLSTATEWATCH_SCOPE("sdk");
  glColor4f(1, 0, 0, 1);
}

GL_CASE(bitmap_moves_the_raster_position, compat) {
  glWindowPos2i(8, 8);
  GLSTATEWATCH_SCOPE("sdk");
  glBitmap(0, 0, 0, 0, 4, 0, nullptr);
}

// A plain glGetPolygonStipple would obey this pack state, and write far past its buffer.
GL_CASE(stipple_changed_under_wide_pack_state, compat) {
  const GLubyte pattern[128] = {0x55};
  glPixelStorei(GL_PACK_ROW_LENGTH, 1 << 20);
  glPixelStorei(GL_PACK_SKIP_ROWS, 64);
  GLSTATEWATCH_SCOPE("sdk");
  glPolygonStipple(pattern);
}

// Mesa's compatibility profile reads these colours clamped unless the framebuffer is a float one.
GL_CASE(float_framebuffer_left_bound, compat) {
  glClearColor(2, 0, 0, 1);
  glBlendColor(0, 3, 0, 1);
  GLSTATEWATCH_SCOPE("sdk");
  const GLuint image = bind_new_texture();
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, 4, 4);
  glBindTexture(GL_TEXTURE_2D, 0);
  bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
  glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image, 0);
  glClear(GL_COLOR_BUFFER_BIT);
}

GL_CASE(clean_pushed_and_popped, compat) {
  glEnable(GL_LIGHTING);
  glColor4f(0, 1, 0, 1);
  glTranslatef(0, 0, -5);
  GLSTATEWATCH_SCOPE("sdk");
  glPushAttrib(GL_ALL_ATTRIB_BITS);
  glPushClientAttrib(GL_CLIENT_ALL_ATTRIB_BITS);
  glPushMatrix();
  glLoadIdentity();
  glDisable(GL_LIGHTING);
  glEnable(GL_BLEND);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glColor4f(1, 0, 0, 0.5F);
  glRectf(-1, -1, 0, 0);
  glPopMatrix();
  glPopClientAttrib();
  glPopAttrib();
}

GL_CASE(clean_list_only_compiled, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glNewList(glGenLists(1), GL_COMPILE);
  glEnable(GL_BLEND);
  glActiveTexture(GL_TEXTURE2);
  glBegin(GL_POINTS);
  glEndList();
}

GL_CASE(conditional_rendering_left_on, core) {
  const GLuint query = finished_query();
  GLSTATEWATCH_SCOPE("sdk");
  glBeginConditionalRender(query, GL_QUERY_WAIT);
}

GL_CASE(begin_left_open, compat) {
  GLSTATEWATCH_BEGIN("sdk");
  glBegin(GL_POINTS);
  GLSTATEWATCH_END();
  glEnd();
  cases::require(glGetError() == GL_NO_ERROR, "no error from the watcher");
}

GL_CASE(begin_left_open_by_a_list, compat) {
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glBegin(GL_POINTS);
  glEndList();
  GLSTATEWATCH_BEGIN("sdk");
  glCallList(list);
  GLSTATEWATCH_END();
  glEnd();
  cases::require(glGetError() == GL_NO_ERROR, "no error from the watcher");
}

GL_CASE(list_left_open, compat) {
  GLSTATEWATCH_BEGIN("sdk");
  glNewList(glGenLists(1), GL_COMPILE);
  GLSTATEWATCH_END();
  glEndList();
}

GL_CASE(host_buffer_left_mapped, core) {
  bind_new_buffer(GL_ARRAY_BUFFER);
  GLSTATEWATCH_SCOPE("sdk");
  glMapBufferRange(GL_ARRAY_BUFFER, 0, 16, GL_MAP_WRITE_BIT);
}

GL_CASE(clean_everything_closed_again, compat) {
  const GLuint query = finished_query();
  bind_new_buffer(GL_ARRAY_BUFFER);
  GLSTATEWATCH_SCOPE("sdk");
  glBeginConditionalRender(query, GL_QUERY_WAIT);
  glEndConditionalRender();
  glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY);
  glUnmapBuffer(GL_ARRAY_BUFFER);
  glBegin(GL_POINTS);
  glEnd();
}

GL_CASE(clean_rejected_begins, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glBeginConditionalRender(77, GL_QUERY_WAIT);
  glNewList(0, GL_COMPILE);
  glBegin(GL_BLEND);
  cases::require(glGetError() == GL_INVALID_VALUE, "the first error is kept");
}
