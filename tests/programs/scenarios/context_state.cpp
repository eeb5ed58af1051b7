// Leaks of context state, and clean look-alikes. In each case the host's part comes before the marker.
#include "scene.hpp"

using namespace scene;

namespace {

void host_log(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void*) { std::puts(text); }
void sdk_log(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar*, const void*) {}

}  // namespace

GL_CASE(blend_left_enabled, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_BLEND);
  draw_red();
}

GL_CASE(srgb_writes_left_enabled, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_FRAMEBUFFER_SRGB);
  draw_red();
}

GL_CASE(scissor_left_enabled, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_SCISSOR_TEST);
  glScissor(4, 8, 12, 16);
  draw_red();
}

GL_CASE(last_plane_unit_left_active, core) {
  GLSTATEWATCH_SCOPE("sdk");
  for (const GLenum unit : {GL_TEXTURE0, GL_TEXTURE1, GL_TEXTURE2}) {
    glActiveTexture(unit);
    bind_new_texture();
    glBindTexture(GL_TEXTURE_2D, 0);
  }
}

GL_CASE(separate_blend_factors_flattened, core) {
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  GLSTATEWATCH_SCOPE("sdk");
  const GLenum source = integer(GL_BLEND_SRC_RGB);
  const GLenum destination = integer(GL_BLEND_DST_RGB);
  glBlendFunc(GL_ONE, GL_ONE);
  glBlendFunc(source, destination);
}

GL_CASE(indexed_blending_flattened, core) {
  glEnablei(GL_BLEND, 1);
  glBlendEquationi(1, GL_MAX);
  GLSTATEWATCH_SCOPE("sdk");
  const GLenum equation = integer(GL_BLEND_EQUATION_RGB);
  glEnable(GL_BLEND);
  glBlendEquation(GL_MIN);
  glBlendEquation(equation);
  glDisable(GL_BLEND);
}

GL_CASE(debug_callback_replaced, core) {
  glDebugMessageCallback(host_log, nullptr);
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  glDebugMessageCallback(sdk_log, nullptr);
}

GL_CASE(read_framebuffer_overwritten_by_restore, core) {
  bind_new_framebuffer(GL_READ_FRAMEBUFFER);
  const GLuint target = bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_framebuffer();
  glBindFramebuffer(GL_FRAMEBUFFER, target);
}

GL_CASE(texture_restored_on_wrong_unit, core) {
  bind_new_texture();
  glActiveTexture(GL_TEXTURE3);
  const GLuint on_active_unit = bind_new_texture();
  GLSTATEWATCH_SCOPE("sdk");
  glActiveTexture(GL_TEXTURE0);
  bind_new_texture();
  glActiveTexture(GL_TEXTURE3);
  glBindTexture(GL_TEXTURE_2D, on_active_unit);
}

GL_CASE(timer_query_left_active, core) {
  GLSTATEWATCH_SCOPE("sdk");
  GLuint timer = 0;
  glGenQueries(1, &timer);
  glBeginQuery(GL_TIME_ELAPSED, timer);
}

GL_CASE(uniform_binding_point_overwritten, core) {
  glBindBufferBase(GL_UNIFORM_BUFFER, 2, bind_new_buffer(GL_COPY_READ_BUFFER));
  GLSTATEWATCH_SCOPE("sdk");
  GLuint own = 0;
  glCreateBuffers(1, &own);
  glBindBufferBase(GL_UNIFORM_BUFFER, 2, own);
}

GL_CASE(unpack_buffer_left_bound, core) {
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_buffer(GL_PIXEL_UNPACK_BUFFER);
  bind_new_texture();
  allocate_texture(4, 4);
  glBindTexture(GL_TEXTURE_2D, 0);
}

GL_CASE(unpack_layout_left_set, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 16);
}

GL_CASE(vertex_array_restored_to_zero, core) {
  bind_new_vertex_array();
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  glEnableVertexAttribArray(0);
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_vertex_array();
  glBindVertexArray(0);
}

GL_CASE(offscreen_pass_leaves_viewport_and_program, core) {
  glUseProgram(flat_program());
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
  glViewport(0, 0, 16, 16);
  glUseProgram(flat_program());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

GL_CASE(one_viewport_moved_by_a_fraction, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glViewportIndexedf(3, 0.25F, 0, kSize, kSize);
}

GL_CASE(clear_depth_changed_below_float_precision, core) {
  glClearDepth(0.5);
  GLSTATEWATCH_SCOPE("sdk");
  glClearDepth(0.5 + 0x1p-40);
}

GL_CASE(stencil_mask_loses_its_top_bit, core) {
  glStencilMask(0xffffffff);
  GLSTATEWATCH_SCOPE("sdk");
  glStencilMaskSeparate(GL_FRONT, 0x7fffffff);
}

// Read as floats, the two integers are NaNs that differ only in their bits.
GL_CASE(integer_attribute_changed, core) {
  glVertexAttribI4i(2, -1, 0, 0, 0);
  GLSTATEWATCH_SCOPE("sdk");
  glVertexAttribI4i(2, -2, 0, 0, 0);
}

GL_CASE(wireframe_left_on, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
}

// Mesa reads the stencil reference as 0 while the draw framebuffer has no stencil.
GL_CASE(framebuffer_without_stencil_left_bound, core) {
  glStencilFunc(GL_EQUAL, 5, 0xff);
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
}

GL_CASE(stencil_reference_set_while_unreadable, core) {
  glStencilFunc(GL_ALWAYS, 5, 0xff);
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_framebuffer();
  glStencilFuncSeparate(GL_FRONT, GL_ALWAYS, 7, 0xff);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

GL_CASE(stencil_reference_zeroed_as_the_framebuffer_changes, core) {
  GLuint stencil = 0;
  glCreateRenderbuffers(1, &stencil);
  glNamedRenderbufferStorage(stencil, GL_DEPTH24_STENCIL8, 2, 2);
  bind_new_framebuffer(GL_DRAW_FRAMEBUFFER);
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, stencil);
  glStencilFuncSeparate(GL_FRONT, GL_ALWAYS, 5, 0xff);
  cases::require(integer(GL_STENCIL_REF) == 5, "the reference can be read");
  GLSTATEWATCH_SCOPE("sdk");
  glStencilFuncSeparate(GL_FRONT, GL_ALWAYS, 0, 0xff);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

GL_CASE(es_extension_state_left_set, es) {
  constexpr GLenum kTextureExternal = 0x8D65;
  GLSTATEWATCH_SCOPE("sdk");
  GLuint video = 0;
  glGenTextures(1, &video);
  glBindTexture(kTextureExternal, video);
  glBlendEquation(GL_MULTIPLY_KHR);
  glEnable(GL_CLIP_DISTANCE1);
  glEnable(GL_DEPTH_CLAMP);
}

GL_CASE(texture_left_on_last_unit, core) {
  const int last = integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS) - 1;
  std::printf("%d\n", last);
  GLSTATEWATCH_SCOPE("sdk");
  glActiveTexture(GL_TEXTURE0 + last);
  bind_new_texture();
  glActiveTexture(GL_TEXTURE0);
}

GL_CASE(clean_own_vertex_array, core) {
  const GLuint hosts = bind_new_vertex_array();
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_vertex_array();
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  bind_new_buffer(GL_ARRAY_BUFFER);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 8, nullptr);
  glVertexAttribDivisor(0, 1);
  glEnableVertexAttribArray(0);
  glBindVertexArray(hosts);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
}

GL_CASE(clean_nan_attribute_kept, core) {
  glVertexAttribI4i(2, -1, 0, 0, 0);
  GLSTATEWATCH_SCOPE("sdk");
  glVertexAttribI4i(2, 7, 0, 0, 0);
  glVertexAttribI4i(2, -1, 0, 0, 0);
}

GL_CASE(clean_rejected_calls, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glDepthFunc(GL_BLEND);
  glBindTexture(GL_TEXTURE_2D, 77);
  glViewport(0, 0, -1, -1);
  glActiveTexture(GL_TEXTURE0 + 100000);
  glEnablei(GL_BLEND, 100000);
  glBindBufferBase(GL_UNIFORM_BUFFER, ~0U, 0);
  cases::require(glGetError() == GL_INVALID_ENUM, "the first error is kept");
}
