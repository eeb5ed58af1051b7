// Regions with long loops, which go wrong only in their last run, when no audit helps and every shortcut is
// taken.
#include <array>

#include "loops.hpp"

using namespace scene;

namespace {

void tint(float red) { glBlendColor(red, 0.25F, 0.5F, 0.75F); }
void tint_as_usual(float red) { tint(red); }

}  // namespace

void tint_once_in_a_while(float red) { tint(red); }

GL_CASE(last_of_many_writes, core) {
  play([] {},
       [](bool late) {
         GLint box[4];
         GLfloat colour[4];
         glGetIntegerv(GL_SCISSOR_BOX, box);
         glGetFloatv(GL_BLEND_COLOR, colour);
         for (int turn = 0; turn <= kTurns; ++turn) {
           glScissor(turn, 2, 3, 4);
           (late && turn == kTurns ? tint_once_in_a_while : tint_as_usual)(static_cast<float>(turn) / kTurns);
         }
         if (late) return;
         glScissor(box[0], box[1], box[2], box[3]);
         glBlendColor(colour[0], colour[1], colour[2], colour[3]);
       });
}

// The last run goes on editing after it has bound the host's array again.
GL_CASE(edits_of_an_own_vertex_array, core) {
  const GLuint hosts = bind_new_vertex_array();
  GLuint own = 0;
  play([] {},
       [&](bool late) {
         integer(GL_VERTEX_ARRAY_BINDING);
         if (own == 0) glGenVertexArrays(1, &own);
         glBindVertexArray(own);
         for (int turn = 0; turn <= kTurns; ++turn) {
           if (late && turn == kTurns) glBindVertexArray(hosts);
           glEnableVertexAttribArray(turn % 3);
         }
         glBindVertexArray(hosts);
       });
}

// The last run leaves a texture on the second unit, after a selection that GL rejects.
GL_CASE(binds_on_two_units, core) {
  const GLuint own = made_by_sdk(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D);
  play([] {},
       [&](bool late) {
         integer(GL_ACTIVE_TEXTURE);
         for (int turn = 0; turn < kTurns; ++turn) {
           glActiveTexture(GL_TEXTURE0 + (turn % 2));
           for (const GLuint texture : {own, 0U}) glBindTexture(GL_TEXTURE_2D, texture);
         }
         if (late) glActiveTexture(GL_TEXTURE0 + 100'000);
         if (late) glBindTexture(GL_TEXTURE_2D, own);
         glActiveTexture(GL_TEXTURE0);
       });
}

// The bind of a cube map fails, so the host's texture stays and is edited.
GL_CASE(edit_after_a_rejected_bind, core) {
  const GLuint hosts = bind_new_texture();
  const GLuint own = made_by_sdk(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D);
  const GLuint cube = made_by_sdk(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP);
  play([] {},
       [&](bool late) {
         integer(GL_TEXTURE_BINDING_2D);
         glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
         glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
         glBindTexture(GL_TEXTURE_CUBE_MAP, 0);
         for (int turn = 0; turn < kTurns; ++turn) {
           for (const GLuint texture : {hosts, late && turn == kTurns / 2 ? cube : own})
             glBindTexture(GL_TEXTURE_2D, texture);
           glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
         }
         glBindTexture(GL_TEXTURE_2D, hosts);
       });
}

// Late in the last run, the texture that is edited is the host's, the default one, or that again since the
// SDK's own has been deleted.
CASE(edits_of_own_textures) {
  open(profile_named(cases::argument(1)));
  const GLuint hosts = bind_new_texture();
  const GLuint own = made_by_sdk(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D);
  const bool deletes = cases::argument_is(2, "deleted");
  const GLuint other = deletes ? own : cases::argument_is(2, "hosts") ? hosts : 0;
  play([] {},
       [&](bool late) {
         integer(GL_TEXTURE_BINDING_2D);
         for (int turn = 0; turn <= kTurns; ++turn) {
           const bool slips = late && turn == kTurns;
           glBindTexture(GL_TEXTURE_2D, slips ? other : own);
           if (slips && deletes) glDeleteTextures(1, &own);
           glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
         }
         glBindTexture(GL_TEXTURE_2D, hosts);
       });
}

// New storage ends the host's mapping.
GL_CASE(refills_own_buffers, core) {
  const GLuint hosts = bind_new_buffer(GL_ARRAY_BUFFER);
  glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
  GLuint own = 0;
  play([] {},
       [&](bool late) {
         integer(GL_ARRAY_BUFFER_BINDING);
         if (own == 0) glGenBuffers(1, &own);
         for (int turn = 0; turn <= kTurns; ++turn) {
           glBindBuffer(GL_ARRAY_BUFFER, late && turn == kTurns ? hosts : own);
           glBufferData(GL_ARRAY_BUFFER, 4, nullptr, GL_STREAM_DRAW);
         }
         glBindBuffer(GL_ARRAY_BUFFER, hosts);
       });
}

GL_CASE(streams_buffers, compat) {
  bind_new_buffer(GL_ARRAY_BUFFER);
  play([] {},
       [](bool late) {
         const GLint hosts = integer(GL_ARRAY_BUFFER_BINDING);
         for (int turn = 0; turn < kTurns; ++turn) {
           const GLuint buffer = bind_new_buffer(GL_ARRAY_BUFFER);
           glBufferData(GL_ARRAY_BUFFER, 4, nullptr, GL_STREAM_DRAW);
           glDeleteBuffers(1, &buffer);
         }
         if (!late) glBindBuffer(GL_ARRAY_BUFFER, hosts);
       });
}

// Blending goes on and off, and the host's factor is read only when it is first on, late in the last run.
GL_CASE(inherits_behind_a_toggled_gate, core) {
  bind_new_vertex_array();
  glUseProgram(flat_program());
  glViewport(0, 0, 1, 1);
  play([] { glBlendFunc(GL_SRC_ALPHA, GL_ZERO); },
       [](bool late) {
         glIsEnabled(GL_BLEND);
         for (int turn = 0; turn < kTurns; ++turn) {
           glEnable(GL_BLEND);
           if (!late || turn != kTurns - 2) glDisable(GL_BLEND);
           glDrawArrays(GL_POINTS, 0, 1);
         }
       });
}

GL_CASE(writes_to_both_faces, core) {
  play([] {},
       [](bool late) {
         for (int turn = 0; turn < kTurns; ++turn) {
           glStencilOp(turn % 2 == 0 ? GL_ZERO : GL_INCR, GL_KEEP, GL_KEEP);
           glStencilOpSeparate(GL_FRONT, turn % 2 == 0 ? GL_INVERT : GL_DECR, GL_KEEP, GL_KEEP);
         }
         if (!late) glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
       });
}

// The runs draw with a value of their own, and then put back the one that has leaked.
GL_CASE(covers_a_leak, core) {
  bind_new_vertex_array();
  glUseProgram(flat_program());
  glEnable(GL_DEPTH_TEST);
  GLSTATEWATCH_BEGIN("video");
  glDepthFunc(GL_GREATER);
  GLSTATEWATCH_END();
  play([] {},
       [](bool /*late*/) {
         const GLint saved = integer(GL_DEPTH_FUNC);
         glDepthFunc(GL_ALWAYS);
         for (int turn = 0; turn < 3; ++turn) glDrawArrays(GL_POINTS, 0, 1);
         glDepthFunc(saved);
       });
  glDrawArrays(GL_LINES, 0, 2);
}

GL_CASE(binds_by_unit, core) {
  const GLuint flat = made_by_sdk(GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D);
  const GLuint cube = made_by_sdk(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP);
  const auto bind = [](GLuint texture) {
    cases::argument_is(1, "many") ? glBindTextures(3, 1, &texture) : glBindTextureUnit(3, texture);
  };
  play([] {},
       [&](bool late) {
         for (int turn = 0; turn < kTurns; ++turn) {
           for (const GLuint texture : {flat, cube, 0U}) bind(texture);
         }
         if (late) bind(cube);
       });
}

GL_CASE(draws_from_many_vertex_arrays, compat) {
  glUseProgram(flat_program());
  const std::array arrays = {bind_new_vertex_array(), bind_new_vertex_array(), bind_new_vertex_array()};
  glBindVertexArray(0);
  glVertexAttribDivisor(1, 2);
  bind_new_buffer(GL_ARRAY_BUFFER);
  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(1);
  play([] {},
       [&](bool late) {
         for (int turn = 0; turn < kTurns; ++turn) {
           glBindVertexArray(late && turn == kTurns - 2 ? 0 : arrays.at(turn % arrays.size()));
           glDrawArrays(GL_POINTS, 0, 1);
         }
         glBindVertexArray(0);
       });
}

GL_CASE(clears_again_and_again, core) {
  glClearDepth(0.5);
  play([] {},
       [](bool late) {
         for (int turn = 0; turn < kTurns; ++turn)
           glClear(late && turn == kTurns - 2 ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT);
       });
}

GL_CASE(binds_the_same_again, core) {
  const GLuint framebuffer = bind_new_framebuffer();
  play([] { glBindFramebuffer(GL_FRAMEBUFFER, 0); },
       [&](bool late) {
         glBindFramebuffer(GL_READ_FRAMEBUFFER, late ? framebuffer : 0);
         glBindFramebuffer(GL_FRAMEBUFFER, late ? framebuffer : 0);
       });
}

// The host deletes the one texture of a stream that the SDK has kept.
GL_CASE(keeps_one_of_a_stream, core) {
  const int frames = cases::number(0);
  int frame = 0;
  GLuint kept = 0;
  play(
      [&] {
        if (++frame == frames - 2) glDeleteTextures(1, &kept);
      },
      [&](bool /*late*/) {
        for (int turn = 0; turn < kTurns; ++turn) {
          const GLuint texture = bind_new_texture();
          frame == frames - 10 && turn == 1 ? void(kept = texture) : glDeleteTextures(1, &texture);
        }
        glBindTexture(GL_TEXTURE_2D, kept);
        glBindTexture(GL_TEXTURE_2D, 0);
      });
  glGetError();
}
