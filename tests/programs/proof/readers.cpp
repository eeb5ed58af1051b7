// Each kind of call that can read a leaked or inherited value.
#include <functional>
#include <map>

#include "victim.hpp"

using namespace victim;
using scene::bind_new_buffer;

namespace {

void leak_scissor() {
  glScissor(0, 0, 32, 32);
  sdk([] { glEnable(GL_SCISSOR_TEST); });
}

void leak_culling() {
  sdk([] { glEnable(GL_CULL_FACE); });
}

void bind_filled(GLenum target, std::initializer_list<GLuint> words) {
  bind_new_buffer(target);
  glBufferSubData(target, 0, static_cast<GLsizeiptr>(words.size() * sizeof(GLuint)), words.begin());
}

GLuint red_framebuffer() {
  scene::bind_new_texture();
  scene::allocate_texture(kSize, kSize);
  const GLuint framebuffer = scene::bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                         scene::integer(GL_TEXTURE_BINDING_2D), 0);
  const GLfloat red[]{1, 0, 0, 1};
  glClearBufferfv(GL_COLOR, 0, red);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  return framebuffer;
}

void immediate_triangle() {
  glBegin(GL_TRIANGLES);
  for (const int first : {9, 12, 15}) {
    GLdouble corner[]{kCorners[first], kCorners[first + 1]};
    glVertex2dv(corner);
    corner[0] = corner[1] = 0;
  }
  glColor3f(0, 0, 1);
  glEnd();
}

}  // namespace

VICTIM(scissored) {
  use_own_program_and_vertices();
  bind_filled(GL_ELEMENT_ARRAY_BUFFER, {0, 1, 2});
  bind_filled(GL_DRAW_INDIRECT_BUFFER, {3, 1, 0, 0, 0});
  const GLuint red = red_framebuffer();
  const GLint first = 0;
  const GLsizei three = 3;
  const GLfloat blue[]{0, 0, 1, 1};
  const GLuint list = cases::argument_is(1, "list") ? glGenLists(1) : 0;
  const std::map<std::string, std::function<void()>> calls{
      {"arrays", fill},
      {"elements", [] { glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, nullptr); }},
      {"range", [] { glDrawRangeElementsBaseVertex(GL_TRIANGLES, 0, 2, 3, GL_UNSIGNED_INT, nullptr, 0); }},
      {"instanced", [] { glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2); }},
      {"indirect", [] { glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr); }},
      {"multi", [&] { glMultiDrawArrays(GL_TRIANGLES, &first, &three, 1); }},
      {"clear", [] { glClearColor(0, 0, 1, 1), glClear(GL_COLOR_BUFFER_BIT); }},
      {"clear_buffer", [&] { glClearBufferfv(GL_COLOR, 0, blue); }},
      {"clear_stencil", [] { glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 7); }},
      {"clear_named", [] { glClearNamedFramebufferfi(0, GL_DEPTH_STENCIL, 0, 0.5F, 0); }},
      {"blit", [] { glBlitFramebuffer(0, 0, 8, 8, 0, 0, kSize, kSize, GL_COLOR_BUFFER_BIT, GL_NEAREST); }},
      {"blit_named",
       [&] {
         glBlitNamedFramebuffer(red, 0, 0, 0, 8, 8, 0, 0, kSize, kSize, GL_COLOR_BUFFER_BIT, GL_NEAREST);
       }},
      {"rectangle", [] { glRectf(-1, -1, 1, 1); }},
      {"immediate", immediate_triangle},
      {"copy_pixels",
       [] { glUseProgram(0), glWindowPos2i(0, 0), glCopyPixels(0, 0, kSize, kSize, GL_COLOR); }},
      {"list", [&] { glNewList(list, GL_COMPILE), glRectf(-1, -1, 1, 1), glEndList(), glCallList(list); }}};
  // On the desktop, Mesa's glClearBuffer finds no back buffer in a pbuffer.
  if (cases::argument_is(0, "core") && cases::argument_is(1, "clear_buffer")) glDrawBuffer(GL_FRONT);
  leak_scissor();
  calls.at(cases::argument(1))();
}

// The host's next draw must get the colour that its glBegin left.
VICTIM(current_colour) {
  sdk([] { glColor3f(1, 0, 0); });
  immediate_triangle();
  glRectf(0.9F, 0.9F, 1, 1);
}

VICTIM(client_pointer) {
  glEnableClientState(GL_VERTEX_ARRAY);
  if (cases::argument_is(1, "sound")) glVertexPointer(3, GL_FLOAT, 0, kCorners);
  sdk([] { glVertexPointer(2, GL_FLOAT, 12, kCorners + 9); });
  const GLubyte indices[]{0, 1, 2};
  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, indices);
}

VICTIM(attribute_switch) {
  use_own_program_and_vertices();
  sdk([] { glDisableVertexAttribArray(0); });
  glDrawArrays(GL_TRIANGLES, 3, 3);
}

VICTIM(vertex_array) {
  use_own_program_and_vertices();
  sdk([] { glBindVertexArray(0); });
  glDrawArrays(GL_TRIANGLES, 3, 3);
}

VICTIM(texture_filter) {
  use_own_program_and_vertices(kSampling);
  bind_chequered_texture(0xFF0000FF);
  sdk([] { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST); });
  fill();
}

VICTIM(texture_binding) {
  use_own_program_and_vertices(kSampling);
  if (cases::argument_is(1, "replaced")) bind_chequered_texture(0xFF0000FF);
  sdk([] { bind_chequered_texture(0xFFFF0000); });
  fill();
}

VICTIM(framebuffer_binding) {
  use_own_program_and_vertices();
  const GLuint red = red_framebuffer();
  sdk([&] { glBindFramebuffer(GL_FRAMEBUFFER, red), glViewport(0, 0, 8, 8); });
  glDrawArrays(GL_TRIANGLES, 3, 3);
}

VICTIM(program_left_for_the_host) {
  use_own_program_and_vertices();
  const GLuint program = scene::integer(GL_CURRENT_PROGRAM);
  glUseProgram(0);
  sdk([&] { glUseProgram(program); });
  glUniform1f(-1, 0);
  fill();
}

// Switching away would destroy it.
VICTIM(doomed_program) {
  use_own_program_and_vertices();
  sdk([] { glUseProgram(link(kSampling)), glDeleteProgram(scene::integer(GL_CURRENT_PROGRAM)); });
  fill();
}

VICTIM(hidden_by_each_other) {
  use_own_program_and_vertices();
  sdk([] { glEnable(GL_RASTERIZER_DISCARD), glColorMask(0, 0, 0, 0), glDisable(GL_DITHER); });
  fill();
}

VICTIM(in_a_query) {
  use_own_program_and_vertices();
  leak_scissor();
  GLuint query = 0;
  GLuint samples = 0;
  glGenQueries(1, &query);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  fill();
  glEndQuery(GL_SAMPLES_PASSED);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
  std::printf("%u samples\n", samples);
}

VICTIM(conditionally) {
  use_own_program_and_vertices();
  GLuint query = 0;
  glGenQueries(1, &query);
  glBeginQuery(GL_SAMPLES_PASSED, query);
  glEndQuery(GL_SAMPLES_PASSED);
  leak_scissor();
  glBeginConditionalRender(query, GL_QUERY_WAIT);
  fill();
  glEndConditionalRender();
}

VICTIM(captured) {
  use_own_program_and_vertices();
  const char* output = "at";
  glTransformFeedbackVaryings(scene::integer(GL_CURRENT_PROGRAM), 1, &output, GL_INTERLEAVED_ATTRIBS);
  glLinkProgram(scene::integer(GL_CURRENT_PROGRAM));
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bind_new_buffer(GL_TRANSFORM_FEEDBACK_BUFFER));
  leak_scissor();
  glBeginTransformFeedback(GL_TRIANGLES);
  fill();
  glEndTransformFeedback();
  const auto* words =
      static_cast<const GLuint*>(glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 64, GL_MAP_READ_BIT));
  for (int at = 0; at < 16; ++at) std::printf("%x\n", words[at]);
}

VICTIM(side_effect) {
  const std::map<std::string, std::string> counters{
      {"storage", "layout(binding = 0) buffer B { uint count; }; void add() { atomicAdd(count, 1u); }"},
      {"atomic",
       "layout(binding = 0) uniform atomic_uint count; void add() { atomicCounterIncrement(count); }"},
      {"image", "layout(r32ui) uniform uimageBuffer count; void add() { imageAtomicAdd(count, 0, 1u); }"}};
  use_own_program_and_vertices(
      (counters.at(cases::argument(1)) + "out vec4 colour; void main() { add(); colour = vec4(1); }")
          .c_str());
  const GLuint buffer = bind_new_buffer(GL_COPY_READ_BUFFER);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
  glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, buffer);
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_BUFFER, 1, &texture);
  glTextureBuffer(texture, GL_R32UI, buffer);
  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
  leak_scissor();
  fill();
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  GLuint count = 0;
  glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof count, &count);
  std::printf("%u fragments\n", count);
}

VICTIM(upload) {
  sdk([] { glPixelStorei(GL_UNPACK_ROW_LENGTH, 1); });
  bind_chequered_texture(0);
}

// The trial must neither be misled by this state nor change it.
VICTIM(awkward_state) {
  use_own_program_and_vertices();
  bind_new_buffer(GL_PIXEL_PACK_BUFFER);
  glPixelStorei(GL_PACK_SKIP_ROWS, 9);
  glReadBuffer(GL_NONE);
  glBindRenderbuffer(GL_RENDERBUFFER, 0);
  leak_scissor();
  glDepthFunc(GL_NONE);
  fill();
  for (const GLenum token :
       {GL_PIXEL_PACK_BUFFER_BINDING, GL_PACK_SKIP_ROWS, GL_PACK_ALIGNMENT, GL_READ_BUFFER,
        GL_RENDERBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING})
    std::printf("%x\n", scene::integer(token));
  for (GLuint name = 1; name < 16; ++name) std::printf("%d", glIsFramebuffer(name) + glIsRenderbuffer(name));
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glPixelStorei(GL_PACK_SKIP_ROWS, 0);
  glReadBuffer(GL_BACK);
}

VICTIM(late_new_reader) {
  use_own_program_and_vertices();
  leak_culling();
  for (int draw = 0; draw < 3000; ++draw) glDrawArrays(GL_TRIANGLES, 3, 3);
  glFrontFace(GL_CW);
  fill();
}

VICTIM(set_again_by_the_host) {
  use_own_program_and_vertices();
  leak_culling();
  glDrawArrays(GL_TRIANGLES, 3, 3);
  glEnable(GL_CULL_FACE);
  glFrontFace(GL_CW);
  fill();
}

// The argument says when the host draws with its colour mask: before, after or never.
VICTIM(inherited_mask) {
  use_own_program_and_vertices();
  glColorMask(0, 1, 1, 1);
  if (cases::argument_is(1, "before")) glDrawArrays(GL_TRIANGLES, 3, 3);
  sdk(fill);
  if (cases::argument_is(1, "after")) glDrawArrays(GL_TRIANGLES, 3, 3);
}

// Mesa numbers framebuffers in order, so the last name counts the scratch ones that were made.
VICTIM(many_frames) {
  use_own_program_and_vertices();
  for (int frame = 1; frame <= 8000; ++frame) {
    glDisable(GL_SCISSOR_TEST);
    cases::argument_is(1, "visible") ? leak_scissor() : leak_culling();
    fill();
    GLuint name = 0;
    if (frame % 4000 == 0) glGenFramebuffers(1, &name), std::printf("name %u\n", name);
  }
}
