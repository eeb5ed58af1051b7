// Long loops of primitives, pushes and display lists, which go wrong only in their last run.
#include "loops.hpp"

using namespace scene;

GL_CASE(last_of_many_colours, compat) {
  play([] {},
       [](bool late) {
         GLfloat colour[4];
         glGetFloatv(GL_CURRENT_COLOR, colour);
         for (int turn = 0; turn <= kTurns; ++turn) {
           glBegin(GL_POINTS);
           glColor4f(static_cast<float>(turn), 0.25F, 0.5F, 0.75F);
           glVertex2f(0, 0);
           glEnd();
         }
         if (!late) glColor4fv(colour);
       });
}

// The last run lacks its pop, or with "after" sets the colour once more after it.
GL_CASE(colours_under_a_push, compat) {
  play([] {},
       [](bool late) {
         glPushAttrib(GL_CURRENT_BIT);
         for (int turn = 0; turn <= kTurns + 1; ++turn) {
           if (turn > kTurns && (!late || cases::argument_is(1, "after"))) glPopAttrib();
           if (turn > kTurns && !late) return;
           glBegin(GL_POINTS);
           glColor4f(static_cast<float>(turn), 0.25F, 0.5F, 0.75F);
           glVertex2f(0, 0);
           glEnd();
         }
       });
}

// The second argument is the texture of the last primitive, whose glEnd never comes. The host has the first.
GL_CASE(ends_inside_a_primitive, compat) {
  const GLuint hosts = bind_new_texture();
  const GLuint own = made_by_sdk(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D);
  play([] {},
       [&](bool late) {
         integer(GL_TEXTURE_BINDING_2D);
         for (int turn = 0; turn <= kTurns; ++turn) {
           const bool is_last = late && turn == kTurns;
           glBindTexture(GL_TEXTURE_2D, is_last ? cases::number(1) : turn % 2 == 0 ? own : 0);
           glBegin(GL_POINTS);
           if (is_last) return;
           glEnd();
         }
         glBindTexture(GL_TEXTURE_2D, hosts);
       });
  glEnd();
}

GL_CASE(pushes_many_matrices, compat) {
  play([] {},
       [](bool late) {
         for (int turn = 1; turn <= kTurns; ++turn) {
           glPushMatrix();
           glTranslatef(1, 0, 0);
           if (!late || turn != kTurns) glPopMatrix();
         }
       });
}

GL_CASE(moves_between_pushes, compat) {
  play([] {},
       [](bool late) {
         for (int turn = 0; turn < kTurns; ++turn) {
           if (late && turn == cases::number(1)) glTranslatef(1, 2, 3);
           glPushMatrix();
           glRotatef(5, 0, 0, 1);
           glPushMatrix();
           glScalef(2, 2, 2);
           glRectf(0, 0, 1, 1);
           glPopMatrix();
           glPopMatrix();
         }
       });
}

GL_CASE(calls_one_careless_list, compat) {
  for (const GLuint list : {1, 2}) {
    glNewList(list, GL_COMPILE);
    if (list == 2) glLineWidth(3);
    glEndList();
  }
  play([] {},
       [](bool late) {
         for (int turn = 0; turn < kTurns; ++turn) glCallList(late && turn == kTurns / 2 ? 2 : 1);
       });
}

// The pop makes the material follow the colour again.
GL_CASE(pops_colour_material, compat) {
  glEnable(GL_COLOR_MATERIAL);
  play([] {},
       [](bool late) {
         glPushAttrib(GL_ENABLE_BIT);
         glDisable(GL_COLOR_MATERIAL);
         if (late) glColor3f(1, 0, 0);
         glBegin(GL_POINTS);
         glEnd();
         glPopAttrib();
       });
}

// Lists take the host's texture away and bring it back, or turn the sampler to another unit for a while.
GL_CASE(samples_after_lists, compat) {
  const bool binds = cases::argument_is(1, "binds");
  const GLuint programs[] = {sampling_program(0), sampling_program(0)};
  const GLuint textures[] = {bind_new_texture(), bind_new_texture()};
  for (const GLuint list : {1, 2}) {
    glNewList(list, GL_COMPILE);
    binds ? glBindTexture(GL_TEXTURE_2D, textures[list - 1]) : glUniform1i(0, 1);
    glEndList();
  }
  const auto draw = [&] {
    for (int turn = 0; turn < 10; ++turn) {
      glUseProgram(programs[binds ? turn % 2 : 0]);
      glDrawArrays(GL_POINTS, 0, 1);
    }
  };
  play([&] { glUseProgram(programs[0]); },
       [&](bool late) {
         glUniform1i(0, 0);
         glCallList(1);
         draw();
         binds ? glCallList(2) : glUniform1i(0, 0);
         if (late) draw();
         glUseProgram(programs[0]);
       });
}

GL_CASE(colours_a_material, compat) {
  glEnable(GL_COLOR_MATERIAL);
  glColorMaterial(GL_FRONT, GL_EMISSION);
  play([] { glColor4f(0, 0, 0, 1); },
       [](bool late) {
         glBegin(GL_POINTS);
         for (int turn = 0; turn <= kTurns; ++turn) {
           glColor4f(turn < kTurns || late ? 1 : 0, 0, 0, 1);
           glVertex2f(0, 0);
         }
         glEnd();
       });
}
