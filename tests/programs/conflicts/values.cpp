// The SDK counts on state that it set earlier.
#include "pair.hpp"

using namespace pair;

PAIR(cached_texture) {
  const GLuint shader = program(Paint::texture);
  const GLuint layer = texture(kRed);
  sdk([] { texture(kGreen); });
  while (next_frame()) {
    const GLuint old = scene::integer(GL_TEXTURE_BINDING_2D);
    glBindTexture(GL_TEXTURE_2D, layer);
    draw(shader);
    if (!broken()) glBindTexture(GL_TEXTURE_2D, old);
    sdk([&] { draw_politely(shader); });
  }
  judge(pixel() == kGreen);
}

PAIR(cached_program) {
  const GLuint world = program(kRed);
  sdk([] { glUseProgram(program(kGreen)); });
  while (next_frame()) {
    broken() ? draw(world) : draw_politely(world);
    sdk([] { glDrawArrays(GL_TRIANGLES, 0, 3); });
  }
  judge(pixel() == kGreen);
}

// Uploading on another unit is fine; binding there for a draw is not.
PAIR(cached_unit) {
  const GLuint shader = program(Paint::texture);
  const GLuint image = texture(kGreen);
  texture(kRed);
  sdk([] { glActiveTexture(GL_TEXTURE0); });
  while (next_frame()) {
    glActiveTexture(GL_TEXTURE1);
    sdk([&] {
      glBindTexture(GL_TEXTURE_2D, image);
      upload(kGreen);
      if (!broken()) glActiveTexture(GL_TEXTURE0);
      glBindTexture(GL_TEXTURE_2D, image);
      draw_politely(shader);
    });
  }
  judge(pixel() == kGreen);
}

// In the default vertex array, which the core profile lacks. The SDK's program has no attribute 1.
PAIR(cached_array) {
  const GLuint shader = program(Paint::attribute);
  glBindVertexArray(0);
  sdk([] {
    static const GLuint kColours[] = {kGreen, kGreen, kGreen};
    for (const GLuint attribute : {0, 1}) {
      glVertexAttribPointer(attribute, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, kColours);
      glEnableVertexAttribArray(attribute);
    }
  });
  while (next_frame()) {
    glDisableVertexAttribArray(broken() ? 0 : 1);
    sdk([&] { draw_politely(shader); });
  }
  judge(pixel() == kGreen);
}

PAIR(cached_default) {
  const GLuint shader = program(kGreen);
  glScissor(8, 8, 8, 8);
  sdk([] { glDisable(GL_SCISSOR_TEST); });
  while (next_frame()) {
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    if (!broken()) glDisable(GL_SCISSOR_TEST);
    sdk([&] { draw_politely(shader); });
    glDisable(GL_SCISSOR_TEST);
  }
  judge(pixel() == kGreen);
}

// One early slip starts the spell that its cause is due. Only a periodic spell can follow the later ones.
PAIR(cached_default_after_a_slip) {
  const GLuint shader = program(kGreen);
  glScissor(8, 8, 8, 8);
  sdk([] { glDisable(GL_SCISSOR_TEST); });
  for (int number = 0; next_frame(); ++number) {
    glClear(GL_COLOR_BUFFER_BIT);
    if (broken() || number == 50) glEnable(GL_SCISSOR_TEST);
    sdk([&] { draw_politely(shader); });
    glDisable(GL_SCISSOR_TEST);
  }
  judge(pixel() == kGreen);
}

PAIR(cached_viewport) {
  const GLuint shader = program(kGreen);
  while (next_frame()) {
    glViewport(32, 0, 32, 64);
    glClear(GL_COLOR_BUFFER_BIT);
    sdk([&] {
      if (frame() == 0 || !broken()) glViewport(0, 0, 32, 64);
      draw_politely(shader);
    });
  }
  judge(pixel() == kGreen);
}

// The SDK tidies up with 0 and its own viewport, and from then on works with what the host gives it.
PAIR(tidied_up_then_handed) {
  const GLuint shader = program(Paint::texture);
  sdk([&] {
    framebuffer(texture(kBlue));
    glBindTexture(GL_TEXTURE_2D, 0);
    glViewport(0, 0, 2, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
  });
  texture(kGreen);
  while (next_frame()) {
    glViewport(0, 0, 64, 64);
    sdk([&] { draw_politely(shader); });
  }
  judge(pixel() == kGreen);
}

PAIR(depth_test_inherited) {
  const GLuint shader = program(kGreen);
  glEnable(GL_DEPTH_TEST);
  sdk([&] { draw_politely(shader); });
}

// Draws as an overlay does that is loaded before the watcher.
extern "C" void eglSwapBuffersOfOverlay(GLuint shader) {
  const GLuint old = scene::integer(GL_DRAW_FRAMEBUFFER_BINDING);
  if (!broken()) glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  draw_politely(shader);
  if (!broken()) glBindFramebuffer(GL_DRAW_FRAMEBUFFER, old);
}

PAIR(overlay_in_swap) {
  const GLuint shader = program(kGreen);
  framebuffer(texture(kRed));
  while (next_frame()) {
    sdk([&] { draw_politely(shader); });  // Outside the swap, the host's framebuffer is the place to draw.
    sdk([&] { eglSwapBuffersOfOverlay(shader); });
  }
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  judge(pixel() == kGreen);
}
