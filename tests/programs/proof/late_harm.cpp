// Values that do no harm until their proofs have settled, and every shortcut is taken.
#include "victim.hpp"

using namespace victim;

namespace {

constexpr int kCalmFrames = 40;
constexpr int kRunsPerFrame = 100;

// Of kCorners, by the lower left quarter of the window.
constexpr GLint kInside = 3;
constexpr GLint kOutside = 5;

void draw_dot(GLint corner, bool once_more) {
  sdk([&] {
    glDrawArrays(GL_POINTS, corner, 1);
    if (once_more) glDrawArrays(GL_POINTS, kOutside, 1);
  });
}

}  // namespace

// Small runs inherit a scissor test. With "once" a single one draws a second dot, which is cut off. With
// "often" the usual dot is, but never in the first runs of a frame.
VICTIM(late_clipped_dot) {
  const bool once = cases::argument_is(1, "once");
  use_own_program_and_vertices();
  glScissor(0, 0, kSize / 2, kSize / 2);
  glEnable(GL_SCISSOR_TEST);
  for (int frame = 0; frame < 4 * kCalmFrames; ++frame) {
    glDrawArrays(GL_POINTS, kInside, 1);
    for (int run = 0; run < kRunsPerFrame; ++run) {
      const bool moves = !once && frame >= kCalmFrames && run >= 5;
      draw_dot(moves ? kOutside : kInside, once && frame == kCalmFrames + 7 && run == 61);
    }
    scene::swap();
  }
}

// No draw reads the leaked factors until blending is first turned on.
VICTIM(late_first_reader) {
  use_own_program_and_vertices();
  for (int frame = 0; frame <= kCalmFrames; ++frame) {
    glBlendFunc(GL_ONE, GL_ZERO);
    sdk([] { glBlendFunc(GL_ZERO, GL_ONE); });
    for (int draw = 0; draw < kRunsPerFrame; ++draw) {
      if (frame == kCalmFrames && draw == kRunsPerFrame - 1) glEnable(GL_BLEND);
      glDrawArrays(GL_TRIANGLES, 0, glIsEnabled(GL_BLEND) ? 3 : 0);
    }
    if (frame != kCalmFrames) scene::swap();
  }
}

// Every draw reads a harmless leak of culling. One call draws a back face, with another program.
VICTIM(late_other_program) {
  use_own_program_and_vertices();
  const GLuint mirroring = scene::link_program(
      "#version 430\n", "in vec3 corner; void main() { gl_Position = vec4(-corner.x, corner.yz, 1); }",
      "out vec4 colour; void main() { colour = vec4(1); }");
  sdk([] { glEnable(GL_CULL_FACE); });
  for (int frame = 0; frame <= kCalmFrames; ++frame) {
    for (int draw = 0; draw < kRunsPerFrame; ++draw) {
      const bool is_last = frame == kCalmFrames && draw == kRunsPerFrame - 1;
      if (is_last) glUseProgram(mirroring);
      glDrawArrays(GL_TRIANGLES, 0, is_last ? 3 : 0);
    }
    if (frame != kCalmFrames) scene::swap();
  }
}
