// Which leaks a later call reads, what a region inherits, and what it leaks only in other hosts.
#include <unistd.h>

#include <csignal>

#include "scene.hpp"

using namespace scene;

namespace {

void prepare_host_draw(GLuint program) {
  bind_new_vertex_array();
  glUseProgram(program);
}

void host_draw() { glDrawArrays(GL_TRIANGLES, 0, 3); }

void upload() {
  const unsigned char pixels[64] = {};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

}  // namespace

GL_CASE(one_leak_drawn_with_and_one_overwritten, core) {
  prepare_host_draw(flat_program());
  glEnable(GL_DEPTH_TEST);
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  glDepthFunc(GL_ALWAYS);
  GLSTATEWATCH_END();
  glDepthFunc(GL_LEQUAL);
  host_draw();
}

GL_CASE(row_length_read_by_upload_not_draw, core) {
  prepare_host_draw(flat_program());
  bind_new_texture();
  GLSTATEWATCH_BEGIN("sdk");
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 4);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ZERO, GL_ONE, GL_ZERO);
  GLSTATEWATCH_END();
  host_draw();
  upload();
}

GL_CASE(blend_factor_read_once_blending_is_on, core) {
  prepare_host_draw(flat_program());
  GLSTATEWATCH_BEGIN("sdk");
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ZERO, GL_ONE, GL_ZERO);
  GLSTATEWATCH_END();
  host_draw();
  glEnable(GL_BLEND);
  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
}

GL_CASE(active_unit_read_by_next_bind, core) {
  prepare_host_draw(flat_program());
  GLSTATEWATCH_BEGIN("sdk");
  glActiveTexture(GL_TEXTURE4);
  GLSTATEWATCH_END();
  host_draw();
  glBindTexture(GL_TEXTURE_2D, 0);
}

// The host's program samples the unit given as the argument.
GL_CASE(texture_left_on_unit_two, core) {
  prepare_host_draw(sampling_program(cases::number(0)));
  GLSTATEWATCH_BEGIN("sdk");
  glActiveTexture(GL_TEXTURE2);
  bind_new_texture();
  glActiveTexture(GL_TEXTURE0);
  GLSTATEWATCH_END();
  host_draw();
}

GL_CASE(clear_and_read_back_read_their_own_state, core) {
  prepare_host_draw(flat_program());
  GLSTATEWATCH_BEGIN("sdk");
  glClearColor(1, 0, 0, 1);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glEnable(GL_CULL_FACE);
  GLSTATEWATCH_END();
  corner_colour();
  glClear(GL_COLOR_BUFFER_BIT);
}

GL_CASE(scissor_read_by_blit, core) {
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  glBlitFramebuffer(0, 0, 4, 4, 8, 8, 12, 12, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

GL_CASE(storage_buffer_read_by_dispatch, core) {
  const char* source =
      "#version 430\nlayout(local_size_x = 1) in; layout(binding = 1) buffer B { int n; };"
      " void main() { n = 1; }";
  glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
  const GLuint buffer = bind_new_buffer(GL_SHADER_STORAGE_BUFFER);
  GLSTATEWATCH_BEGIN("sdk");
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer);
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  glDispatchCompute(1, 1, 1);
}

GL_CASE(buffer_binding_read_by_edit, core) {
  GLSTATEWATCH_BEGIN("sdk");
  bind_new_buffer(GL_ARRAY_BUFFER);
  bind_new_buffer(GL_COPY_READ_BUFFER);
  GLSTATEWATCH_END();
  glBufferData(GL_ARRAY_BUFFER, 16, nullptr, GL_STATIC_DRAW);
}

GL_CASE(rejected_call_does_not_overwrite_a_leak, core) {
  prepare_host_draw(flat_program());
  glEnable(GL_DEPTH_TEST);
  GLSTATEWATCH_BEGIN("sdk");
  glDepthFunc(GL_ALWAYS);
  GLSTATEWATCH_END();
  glDepthFunc(GL_BLEND);
  host_draw();
}

GL_CASE(leak_first_read_in_a_late_frame, core) {
  prepare_host_draw(flat_program());
  for (int frame = 0; frame < 100; ++frame) {
    GLSTATEWATCH_BEGIN("sdk");
    glEnable(GL_BLEND);
    GLSTATEWATCH_END();
    if (frame == 90) host_draw();
    glDisable(GL_BLEND);
  }
}

// With "dies", the process ends uncleanly while the leak is still in place.
GL_CASE(leak_never_read, core) {
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  if (cases::argument_is(0, "dies")) _exit(0);
}

GL_CASE(inherits_depth_test, core) {
  glEnable(GL_DEPTH_TEST);
  GLSTATEWATCH_SCOPE("sdk");
  draw_red();
}

GL_CASE(inherits_polygon_mode, core) {
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  GLSTATEWATCH_SCOPE("sdk");
  draw_red();
}

GL_CASE(inherits_sampler, core) {
  GLuint samplers[2];
  glGenSamplers(2, samplers);
  glBindSampler(1, samplers[0]);
  glBindSampler(5, samplers[1]);
  GLSTATEWATCH_SCOPE("sdk");
  prepare_host_draw(sampling_program(1));
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glUseProgram(0);
  glBindVertexArray(0);
}

GL_CASE(inherits_unpack_buffer, core) {
  bind_new_buffer(GL_PIXEL_UNPACK_BUFFER);
  glEnable(GL_DEPTH_TEST);
  GLSTATEWATCH_SCOPE("sdk");
  bind_new_texture();
  allocate_texture(4, 4);
  glBindTexture(GL_TEXTURE_2D, 0);
}

GL_CASE(inherits_colour_mask_in_clear, core) {
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
  GLSTATEWATCH_SCOPE("sdk");
  glClear(GL_COLOR_BUFFER_BIT);
}

GL_CASE(inherits_pack_state_in_read_back, core) {
  glPixelStorei(GL_PACK_ROW_LENGTH, 8);
  GLSTATEWATCH_SCOPE("sdk");
  corner_colour();
}

GL_CASE(inherits_primitive_restart, core) {
  glEnable(GL_PRIMITIVE_RESTART);
  GLSTATEWATCH_SCOPE("sdk");
  prepare_host_draw(flat_program());
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, nullptr);
  glUseProgram(0);
  glBindVertexArray(0);
}

GL_CASE(inherits_in_a_late_frame, core) {
  for (int frame = 0; frame < 100; ++frame) {
    if (frame == 90) glEnable(GL_SCISSOR_TEST);
    GLSTATEWATCH_SCOPE("sdk");
    glClear(GL_COLOR_BUFFER_BIT);
  }
}

GL_CASE(inherits_only_target_and_unread_state, core) {
  const GLuint image = bind_new_texture();
  allocate_texture(8, 8);
  bind_new_framebuffer();
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image, 0);
  glViewport(0, 0, 8, 8);
  glBlendFunc(GL_ONE, GL_ONE);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  GLSTATEWATCH_SCOPE("sdk");
  draw_red();
}

GL_CASE(inherits_nothing_it_sets_itself, core) {
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  GLSTATEWATCH_SCOPE("sdk");
  glDisable(GL_DEPTH_TEST);
  glEnable(GL_CULL_FACE);
  draw_red();
  glEnable(GL_DEPTH_TEST);
}

GL_CASE(latent_array_reset_to_zero, es) {
  GLSTATEWATCH_SCOPE("sdk");
  GLboolean mask = GL_FALSE;
  glGetBooleanv(GL_DEPTH_WRITEMASK, &mask);
  glDepthMask(GL_FALSE);
  bind_new_vertex_array();
  glBindVertexArray(0);
  glDepthMask(mask);
}

GL_CASE(latent_binding_saved_on_wrong_unit, core) {
  GLSTATEWATCH_SCOPE("sdk");
  const GLenum unit = integer(GL_ACTIVE_TEXTURE);
  const GLuint saved = integer(GL_TEXTURE_BINDING_2D);
  glActiveTexture(GL_TEXTURE1);
  bind_new_texture();
  glBindTexture(GL_TEXTURE_2D, saved);
  glActiveTexture(unit);
}

GL_CASE(latent_read_only_after_it_was_set, core) {
  GLSTATEWATCH_SCOPE("sdk");
  glEnable(GL_CULL_FACE);
  if (glIsEnabled(GL_CULL_FACE)) glDisable(GL_CULL_FACE);
}

GL_CASE(latent_outside_pushed_mask, compat) {
  GLSTATEWATCH_SCOPE("sdk");
  glPushAttrib(GL_ENABLE_BIT);
  glEnable(GL_BLEND);
  glDepthFunc(GL_LESS);
  glPopAttrib();
}

GL_CASE(latent_none_when_saved_by_getters, core) {
  GLSTATEWATCH_SCOPE("sdk");
  const bool blending = glIsEnabled(GL_BLEND);
  GLint box[4];
  glGetIntegerv(GL_SCISSOR_BOX, box);
  glEnable(GL_BLEND);
  glScissor(1, 1, 2, 2);
  glScissor(box[0], box[1], box[2], box[3]);
  if (!blending) glDisable(GL_BLEND);
}

GL_CASE(unread_leak_in_a_program_that_exits_when_asked, core) {
  static volatile std::sig_atomic_t asked = 0;
  std::signal(SIGTERM, [](int) { asked = 1; });
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  if (asked == 0) std::puts("ready");
  while (asked == 0) usleep(1000);
}

// The watcher stops reading state that stays at its default, and must notice when the host first sets it.
GL_CASE(host_sets_state_only_in_late_runs, core) {
  prepare_host_draw(flat_program());
  for (int run = 0; run < 60; ++run) {
    if (run == 20) glEnable(GL_CULL_FACE);
    if (run == 40) glCullFace(GL_FRONT);
    GLSTATEWATCH_SCOPE("sdk");
    host_draw();
    host_draw();
  }
}

GL_CASE(unread_leak_in_an_endless_program, core) {
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  for (;;) swap();
}

GL_CASE(leak_read_inside_an_enclosing_region, core) {
  prepare_host_draw(flat_program());
  GLSTATEWATCH_SCOPE("frame");
  glDisable(GL_BLEND);
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  host_draw();
  glDisable(GL_BLEND);
}

GL_CASE(idle_leak_read_by_a_display_list, compat) {
  const GLuint list = glGenLists(1);
  glNewList(list, GL_COMPILE);
  glEnable(GL_BLEND);
  glRectf(0, 0, 1, 1);
  glDisable(GL_BLEND);
  glEndList();
  GLSTATEWATCH_BEGIN("sdk");
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ZERO, GL_ONE, GL_ZERO);
  GLSTATEWATCH_END();
  glRectf(0, 0, 1, 1);
  glCallList(list);
}

GL_CASE(leak_read_after_the_host_switches_back, core) {
  prepare_host_draw(flat_program());
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  make_current(create_context());
  GLSTATEWATCH_END();
  make_current(context);
  host_draw();
}

GL_CASE(leak_set_again_while_an_error_is_pending, core) {
  prepare_host_draw(flat_program());
  glLineWidth(-1);
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  glEnable(GL_BLEND);
  host_draw();
}

GL_CASE(inherits_mask_of_second_draw_buffer, core) {
  bind_new_framebuffer();
  const GLenum buffers[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  for (const GLenum buffer : buffers) {
    const GLuint texture = bind_new_texture();
    allocate_texture(4, 4);
    glFramebufferTexture2D(GL_FRAMEBUFFER, buffer, GL_TEXTURE_2D, texture, 0);
  }
  glDrawBuffers(2, buffers);
  for (const GLuint index : {1, 2}) glColorMaski(index, GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
  GLSTATEWATCH_SCOPE("sdk");
  glClear(GL_COLOR_BUFFER_BIT);
}
