// For each seed, two random leaks from the state table, one call that may read them, and the real picture.
#include "table_leaks.hpp"
#include "victim.hpp"

namespace {

// With most tests on, so that most state is read.
void set_up(bool fixed_function) {
  victim::clear_to_green();
  victim::use_own_program_and_vertices(victim::kSampling);
  victim::bind_chequered_texture(0x900000FF);
  for (const GLenum test : {GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_CULL_FACE, GL_POLYGON_OFFSET_FILL})
    glEnable(test);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_CONSTANT_COLOR);
  glStencilFunc(GL_NOTEQUAL, 5, 0xFF);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  glScissor(8, 8, 30, 30);
  glClearColor(0.5F, 0.25F, 1, 0);
  if (!fixed_function) return;
  glUseProgram(0);
  for (const GLenum test : {GL_TEXTURE_2D, GL_LIGHTING, GL_LIGHT0, GL_FOG}) glEnable(test);
}

void draw_immediately() {
  glBegin(GL_TRIANGLES);
  for (const int first : {9, 12, 15}) {
    glVertex3fv(&victim::kCorners[first]);
    glTexCoord2fv(&victim::kCorners[first]);
    glNormal3f(0, 0.6F, 0.8F);
  }
  glEnd();
}

void play(unsigned seed, int leaks) {
  const unsigned call = seed % 6;
  const bool fixed_function = scene::profile() == scene::Profile::compat && call >= 3;
  set_up(fixed_function);
  leak_from_the_table(seed, leaks);
  if (call == 0) {
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  } else if (fixed_function && call != 3) {
    draw_immediately();
  } else {
    glDrawArrays(call == 1 ? GL_LINE_LOOP : GL_TRIANGLES, 3, 3);
  }
  glGetError();
  // The read-back is no part of the question, so it is made in a context that has no leak.
  scene::make_current(scene::context);
  victim::print_window();
}

}  // namespace

// Arguments: the profile, the first seed, the end of the seeds, and a bit for each of the two leaks.
CASE(random_leaks) {
  scene::open(scene::profile_named(cases::argument(0)));
  for (int seed = cases::number(1); seed < cases::number(2); ++seed) {
    EGLContext fresh = scene::create_context();
    scene::make_current(fresh);
    play(seed, cases::number(3));
    eglDestroyContext(scene::display, fresh);
  }
}
