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
