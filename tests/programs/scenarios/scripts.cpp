// One small run a frame, after more writes of the host's than the shim follows. It is a rerun until the last.
#include <semaphore>
#include <thread>

#include "last_run.hpp"

using namespace scene;

namespace {

void be_busy() {
  for (int write = 0; write < 100; ++write) glDepthMask(GL_TRUE);
}

// Its argument says whether the last run comes next.
template <class Host, class Sdk>
void play_beside_busy_host(Host host, Sdk sdk) {
  int frame = 0;
  play(
      [&] {
        be_busy();
        host(frame++ == cases::number(0));
      },
      sdk);
}

void prepare_to_draw_with(GLuint program) {
  bind_new_vertex_array();
  glUseProgram(program);
}

}  // namespace

GL_CASE(leaks_another_value, core) {
  const bool leaves_default = cases::argument_is(1, "default");
  play_beside_busy_host([](bool /*late*/) { glBlendFunc(GL_DST_COLOR, GL_ZERO); },
                        [&](bool late) {
                          glBlendFunc(late && leaves_default ? GL_ONE : GL_SRC_ALPHA,
                                      late && !leaves_default ? GL_ONE : GL_ZERO);
                        });
}

GL_CASE(host_changes_a_premise, core) {
  const GLuint program = sampling_program(0);
  prepare_to_draw_with(program);
  glActiveTexture(GL_TEXTURE1);
  bind_new_texture();
  glBlendFunc(GL_SRC_ALPHA, GL_ZERO);
  glDisable(GL_BLEND);
  play_beside_busy_host(
      [](bool late) {
        if (cases::argument_is(1, "sampler")) glUniform1i(0, late ? 1 : 0);
        if (cases::argument_is(1, "gate") && late) glEnable(GL_BLEND);
        if (cases::argument_is(1, "value")) glFrontFace(late ? GL_CW : GL_CCW);
      },
      [](bool /*late*/) {
        const bool culls = glIsEnabled(GL_CULL_FACE) != 0;
        glEnable(GL_CULL_FACE);
        glDrawArrays(GL_POINTS, 0, 1);
        if (!culls) glDisable(GL_CULL_FACE);
      });
}

// The host makes no call between the runs, so only the other context's thread changes anything.
GL_CASE(sharer_changes_a_premise, core) {
  const GLuint program = sampling_program(0);
  prepare_to_draw_with(program);
  glActiveTexture(GL_TEXTURE1);
  bind_new_texture();
  EGLContext sharer = create_context(context);
  std::binary_semaphore asked(0);
  std::binary_semaphore done(0);
  const std::jthread loader([&] {
    make_current(sharer, EGL_NO_SURFACE);
    done.release();
    asked.acquire();
    glProgramUniform1i(program, 0, 1);
    glFinish();
    release();
    done.release();
  });
  done.acquire();
  for (int run = 0; run <= cases::number(0); ++run) {
    if (run == cases::number(0)) {
      asked.release();
      done.acquire();
    }
    GLSTATEWATCH_BEGIN("sdk");
    glDrawArrays(GL_POINTS, 0, 1);
    GLSTATEWATCH_END();
    if (run < 20) swap();  // That ends the first spells.
  }
}

// Further arguments: what the last run binds before its edit, and whether every earlier run edits.
GL_CASE(edits_after_a_bind, core) {
  const GLuint hosts[] = {bind_new_texture(), bind_new_texture()};
  GLuint own[3] = {};
  GLSTATEWATCH_BEGIN("set-up");
  glGenTextures(3, own);
  glBindTexture(GL_TEXTURE_3D, own[2]);
  glTexParameteri(GL_TEXTURE_3D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glBindTexture(GL_TEXTURE_3D, 0);
  GLSTATEWATCH_END();
  const GLuint last = cases::argument_is(1, "hosts")      ? hosts[0]
                      : cases::argument_is(1, "rejected") ? own[2]
                      : cases::argument_is(1, "default")  ? 0
                                                          : own[1];
  int run = 0;
  play_beside_busy_host([](bool /*late*/) {},
                        [&](bool late) {
                          const bool edits = late || ++run % 3 != 0 || cases::argument_is(2, "always");
                          const GLint saved = integer(GL_TEXTURE_BINDING_2D);
                          glBindTexture(GL_TEXTURE_2D, late ? last : edits ? own[run % 2] : hosts[0]);
                          if (edits) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
                          glBindTexture(GL_TEXTURE_2D, saved);
                        });
}

GL_CASE(sdk_assigns_another_unit, core) {
  prepare_to_draw_with(sampling_program(0));
  glActiveTexture(GL_TEXTURE1);
  bind_new_texture();
  const GLint program = integer(GL_CURRENT_PROGRAM);
  play_beside_busy_host([](bool /*late*/) {},
                        [&](bool late) {
                          glUseProgram(program);
                          glUniform1i(0, late ? 1 : 0);
                          glDrawArrays(GL_POINTS, 0, 1);
                        });
}

// The host's last bind is one that GL has accepted each time before.
GL_CASE(host_binds_a_deleted_texture, core) {
  prepare_to_draw_with(sampling_program(0));
  const GLuint sdks = bind_new_texture();
  const GLuint hosts = bind_new_texture();
  const auto bind_as_host = [&](bool /*late*/) { glBindTexture(GL_TEXTURE_2D, hosts); };
  play_beside_busy_host(bind_as_host, [&](bool /*late*/) { glBindTexture(GL_TEXTURE_2D, sdks); });
  if (cases::argument_is(1, "deleted")) glDeleteTextures(1, &hosts);
  bind_as_host(true);
  glDrawArrays(GL_POINTS, 0, 1);
  glGetError();
}

GL_CASE(host_binds_beside_a_leak, core) {
  prepare_to_draw_with(sampling_program(2));
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  const auto bind_up_to = [](GLuint last) {
    for (GLuint turn = 0; turn < 40; ++turn) glBindSampler(turn < 39 ? turn % 2 : last, 0);
  };
  play_beside_busy_host([&](bool /*late*/) { bind_up_to(2); },
                        [&](bool /*late*/) { glBindSampler(2, sampler); });
  bind_up_to(cases::number(1));
  glDrawArrays(GL_POINTS, 0, 1);
}

GL_CASE(forgets_after_a_push, compat) {
  play_beside_busy_host([](bool /*late*/) {},
                        [](bool late) {
                          const auto does = [&](const char* step) {
                            return !late || !cases::argument_is(1, step);
                          };
                          glPushAttrib(GL_DEPTH_BUFFER_BIT);
                          glDepthFunc(GL_GREATER);
                          glPushMatrix();
                          glTranslatef(1, 2, 3);
                          if (does("matrix")) glPopMatrix();
                          if (does("attributes")) glPopAttrib();
                          if (!does("later")) glScalef(2, 2, 2);
                        });
}

GL_CASE(leaks_before_a_push, compat) {
  play_beside_busy_host([](bool /*late*/) {},
                        [](bool late) {
                          glDepthFunc(late ? GL_ALWAYS : GL_LESS);
                          glPushAttrib(GL_DEPTH_BUFFER_BIT);
                          glDepthMask(GL_FALSE);
                          glPopAttrib();
                        });
}

// It prints the frames in which the host finds the SDK's colour.
GL_CASE(pops_its_colour, compat) {
  int frame = 0;
  play_beside_busy_host(
      [&](bool /*late*/) {
        GLfloat colour[4] = {};
        glGetFloatv(GL_CURRENT_COLOR, colour);
        if (colour[1] == 0) std::printf("%d\n", frame);
        ++frame;
      },
      [](bool /*late*/) {
        glPushAttrib(GL_CURRENT_BIT);
        glColor4f(1, 0, 0, 1);
        glPopAttrib();
      });
}
