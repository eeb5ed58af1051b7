// A run writes a value between glBegin and glEnd that no run has written before. Further arguments: who has
// changed it last, and whether the run leaves that value or another.
#include "last_run.hpp"

using namespace scene;

namespace {

// On a unit of its own, beside one that each run writes.
void set_coordinate(float value) { glMultiTexCoord2f(GL_TEXTURE2, value, 0); }

void change_as_arguments_say() {
  if (cases::argument_is(1, "host") || cases::argument_is(1, "busy_host")) set_coordinate(5);
  if (cases::argument_is(1, "list")) glCallList(1);
  if (cases::argument_is(1, "pop")) glPopAttrib();
  if (!cases::argument_is(1, "region")) return;
  GLSTATEWATCH_SCOPE("other");
  set_coordinate(5);
}

}  // namespace

GL_CASE(first_writes_inside_a_primitive, compat) {
  glNewList(1, GL_COMPILE);
  set_coordinate(5);
  glEndList();
  set_coordinate(5);
  glPushAttrib(GL_CURRENT_BIT);
  if (!cases::argument_is(1, "nobody")) set_coordinate(4);
  int frame = 0;
  play(
      [&] {
        for (int write = 0; write < 100 && cases::argument_is(1, "busy_host"); ++write) glDepthMask(GL_TRUE);
        if (frame++ == cases::number(0)) change_as_arguments_say();
      },
      [](bool late) {
        glBegin(GL_POINTS);
        glTexCoord2f(1, 1);
        if (late) set_coordinate(6);
        glVertex2f(0, 0);
        glTexCoord2f(0, 0);
        if (late && cases::argument_is(2, "back")) set_coordinate(5);
        glEnd();
      });
}

GL_CASE(inner_region_stays_inside_a_primitive, compat) {
  play([] {},
       [](bool late) {
         glBegin(GL_POINTS);
         if (late) glNormal3f(1, 0, 0);
         glEnd();
         GLSTATEWATCH_SCOPE("inner");
         glBegin(GL_POINTS);
         if (!late) glEnd();
       });
  glEnd();
}

// Its argument says what the last bind names, before the glBegin that stays open.
GL_CASE(binds_before_an_open_primitive, compat) {
  const GLuint textures[] = {bind_new_texture(), bind_new_texture(), bind_new_texture()};
  GLuint cube = 0;
  glGenTextures(1, &cube);
  glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
  glBindTexture(GL_TEXTURE_2D, 0);
  const GLuint last =
      cases::argument_is(1, "rejected") ? cube : textures[cases::argument_is(1, "new") ? 2 : 1];
  play([] {},
       [&](bool late) {
         constexpr int kLastTurn = 41;
         for (int turn = 0; turn <= kLastTurn; ++turn) {
           const bool stays_open = late && turn == kLastTurn;
           glBindTexture(GL_TEXTURE_2D, stays_open ? last : textures[turn % 2]);
           glBegin(GL_POINTS);
           if (stays_open) return;
           glEnd();
         }
         glBindTexture(GL_TEXTURE_2D, 0);
       });
  glEnd();
}
