// The SDK replaces depth or stencil that the host still needs.
#include "pair.hpp"

using namespace pair;

namespace {

// A red wall must hide the blue hill that the host draws after the SDK.
template <class Body>
void wall_and_hill(Body body) {
  const GLuint wall = program(kRed, -0.5);
  const GLuint hill = program(kBlue, 0.5);
  glEnable(GL_DEPTH_TEST);
  while (next_frame()) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw(wall);
    sdk(body);
    draw(hill);
  }
  judge(pixel() == kRed);
}

GLuint bind_framebuffer_with_depth() {
  const GLuint target = framebuffer(texture(kGreen));
  GLuint depth = 0;
  glGenRenderbuffers(1, &depth);
  glBindRenderbuffer(GL_RENDERBUFFER, depth);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 2, 1);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
  glClear(GL_DEPTH_BUFFER_BIT);
  return target;
}

// The host marks the lowest stencil bit, and draws red where that is set.
template <class Body>
void mask_and_fill(Body body) {
  const GLuint mask = program(kBlue);
  const GLuint fill = program(kRed);
  glEnable(GL_STENCIL_TEST);
  while (next_frame()) {
    glStencilMask(0xFF);
    glClear(GL_STENCIL_BUFFER_BIT);
    glStencilFunc(GL_ALWAYS, 1, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    draw(mask);
    sdk(body);
    glStencilFunc(GL_EQUAL, 1, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    draw(fill);
  }
  judge(pixel() == kRed);
}

}  // namespace

PAIR(depth_cleared_beyond_inset) {
  wall_and_hill([] {
    glScissor(32, 32, 8, 8);
    if (!broken()) glEnable(GL_SCISSOR_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
  });
}

PAIR(depth_of_framebuffer_cleared) {
  const GLuint spare = bind_framebuffer_with_depth();
  const GLuint target = bind_framebuffer_with_depth();
  wall_and_hill([&] {
    if (!broken()) glBindFramebuffer(GL_FRAMEBUFFER, spare);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
    if (!broken()) glBindFramebuffer(GL_FRAMEBUFFER, target);
  });
}

PAIR(depth_blitted_over) {
  const GLuint source = bind_framebuffer_with_depth();
  const GLuint target = bind_framebuffer_with_depth();
  wall_and_hill([&] {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBlitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, broken() ? GL_DEPTH_BUFFER_BIT : GL_STENCIL_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
  });
}

PAIR(depth_cleared_too_early) {
  const GLuint wall = program(kRed, -0.5);
  const GLuint hill = program(kBlue, 0.5);
  const auto clear_in_sdk = [] { sdk([] { glClear(GL_DEPTH_BUFFER_BIT); }); };
  glEnable(GL_DEPTH_TEST);
  while (next_frame()) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    clear_in_sdk();
    draw(wall);
    if (broken()) clear_in_sdk();
    draw(hill);
    clear_in_sdk();
  }
  judge(pixel() == kRed);
}

PAIR(stencil_bit_cleared) {
  mask_and_fill([] {
    glStencilMask(broken() ? 0xFF : 0xF0);
    glClear(GL_STENCIL_BUFFER_BIT);
    glStencilMask(0xFF);
  });
}

PAIR(stencil_bit_drawn_over) {
  const GLuint path = program(kGreen);
  mask_and_fill([&] {
    glStencilMask(broken() ? 0xFF : 0xF0);
    glStencilOp(GL_ZERO, GL_ZERO, GL_ZERO);
    draw_politely(path);
    glStencilMask(0xFF);
  });
}
