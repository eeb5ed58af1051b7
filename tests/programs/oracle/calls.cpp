#include "calls.hpp"

#include <iterator>
#include <optional>
#include <random>

#include "readings.hpp"
#include "scene.hpp"

using namespace scene;

namespace oracle {
namespace {

std::optional<std::mt19937> generator;
GLuint programs[2];

// One time in twelve, an enum that no call accepts.
GLenum one_of(std::initializer_list<GLenum> choices) {
  return below(12) == 0 ? 0xbad : choices.begin()[below(choices.size())];
}

GLuint slot() { return below(12) == 0 ? 100000 : below(kFew); }
GLuint name() { return 1 + below(kFew); }
GLuint name_or_zero() { return below(kFew + 1); }
GLint small() { return static_cast<GLint>(below(6)) - 1; }
GLfloat fraction() { return static_cast<GLfloat>(below(5)) / 4; }
GLboolean flag() { return below(2); }
GLenum face() { return one_of({GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}); }
GLenum comparison() { return one_of({GL_LESS, GL_LEQUAL, GL_ALWAYS}); }
GLenum factor() { return one_of({GL_ONE, GL_ZERO, GL_SRC_ALPHA}); }
GLenum capability() {
  return one_of({GL_BLEND, GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_CULL_FACE, GL_STENCIL_TEST, GL_DITHER,
                 GL_POLYGON_OFFSET_FILL, GL_LIGHTING, GL_FOG});
}

using Call = void (*)();

const Call kEverywhere[] = {
    [] { glEnable(capability()); },
    [] { glEnable(capability()); },
    [] { glDisable(capability()); },
    [] { glDisable(capability()); },
    [] { glBlendFunc(factor(), factor()); },
    [] { glBlendFuncSeparate(factor(), GL_ZERO, GL_ONE, factor()); },
    [] { glBlendEquation(one_of({GL_FUNC_ADD, GL_MAX})); },
    [] { glBlendColor(fraction(), 0, 0, 0); },
    [] { glColorMask(flag(), GL_TRUE, GL_TRUE, GL_TRUE); },
    [] { glClearColor(0, fraction(), 0, 0); },
    [] { glDepthFunc(comparison()); },
    [] { glDepthMask(flag()); },
    [] { glCullFace(face()); },
    [] { glFrontFace(one_of({GL_CW, GL_CCW})); },
    [] { glLineWidth(static_cast<GLfloat>(small())); },
    [] { glPolygonOffset(fraction(), fraction()); },
    [] { glStencilFuncSeparate(face(), comparison(), static_cast<GLint>(below(3)), flag() ? 0xff : 0xf); },
    [] { glStencilOpSeparate(face(), one_of({GL_KEEP, GL_INCR}), GL_KEEP, GL_KEEP); },
    [] { glViewport(0, 0, small(), 2); },
    [] { glScissor(small(), 0, small(), 2); },
    [] { glPixelStorei(one_of({GL_UNPACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS}), small()); },
    [] { glActiveTexture(GL_TEXTURE0 + slot()); },
    [] { glBindTexture(GL_TEXTURE_2D, name_or_zero()); },
    [] { glBindTexture(GL_TEXTURE_3D, kFew + name()); },
    [] { glBindTexture(GL_TEXTURE_3D, name_or_zero()); },
    [] { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, one_of({GL_NEAREST, GL_LINEAR})); },
    [] { glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, one_of({GL_REPEAT, GL_CLAMP_TO_EDGE})); },
    [] { glBindSampler(slot(), name_or_zero()); },
    [] { glSamplerParameteri(name(), GL_TEXTURE_COMPARE_FUNC, comparison()); },
    [] { glBindBuffer(one_of({GL_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER, GL_UNIFORM_BUFFER}), name_or_zero()); },
    [] { glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, name_or_zero()); },
    [] { glBindBufferBase(GL_UNIFORM_BUFFER, slot(), name_or_zero()); },
    [] { glBindVertexArray(name()); },
    [] { glEnableVertexAttribArray(slot()); },
    [] { glDisableVertexAttribArray(slot()); },
    [] { glVertexAttribDivisor(slot(), below(2)); },
    [] { glVertexAttrib2f(1 + slot(), fraction(), 0); },
    [] { glBindFramebuffer(one_of({GL_FRAMEBUFFER, GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER}), below(2)); },
    [] { glBindRenderbuffer(GL_RENDERBUFFER, below(2)); },
    [] { glUseProgram(programs[below(2)]); },
    [] { glDrawArrays(GL_POINTS, 0, 1); },
    [] { glClear(GL_DEPTH_BUFFER_BIT); },
    [] { glIsEnabled(capability()); },
    [] { integer(one_of({GL_DEPTH_FUNC, GL_TEXTURE_BINDING_2D, GL_VIEWPORT, GL_ARRAY_BUFFER_BINDING})); },
    [] {
      const GLuint scratch = bind_new_texture();
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
      glDeleteTextures(1, &scratch);
    },
    [] {
      const GLuint scratch = bind_new_buffer(GL_UNIFORM_BUFFER);
      glBindBufferBase(GL_UNIFORM_BUFFER, slot(), scratch);
      glDeleteBuffers(1, &scratch);
    },
    draw_tidily,
};

const Call kSingleIndex[] = {
    [] { glEnablei(one_of({GL_BLEND, GL_SCISSOR_TEST}), slot()); },
    [] { glDisablei(one_of({GL_BLEND, GL_SCISSOR_TEST}), slot()); },
    [] { glBlendFunci(slot(), factor(), factor()); },
    [] { glColorMaski(slot(), flag(), GL_TRUE, GL_TRUE, GL_TRUE); },
};

const Call kDesktop[] = {
    [] { glBindTextureUnit(slot(), name_or_zero()); },
    [] { glBindTextures(0, static_cast<GLsizei>(name()), nullptr); },
    [] { glBindBuffersBase(GL_UNIFORM_BUFFER, 0, static_cast<GLsizei>(name()), nullptr); },
    [] { glTextureParameteri(name(), GL_TEXTURE_MAG_FILTER, one_of({GL_NEAREST, GL_LINEAR})); },
    [] { glVertexArrayElementBuffer(name(), name_or_zero()); },
    [] { glEnableVertexArrayAttrib(name(), slot()); },
};

const Call kFixedFunction[] = {
    [] { glMatrixMode(one_of({GL_MODELVIEW, GL_PROJECTION})); },
    [] { glTranslatef(fraction(), 0, 0); },
    glLoadIdentity,
    glPushMatrix,
    glPopMatrix,
    [] { glPushAttrib(flag() ? GL_ENABLE_BIT | GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT | GL_POLYGON_BIT); },
    glPopAttrib,
    [] { glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT); },
    glPopClientAttrib,
    [] { glColor3f(fraction(), 1, 1); },
    [] { glShadeModel(one_of({GL_FLAT, GL_SMOOTH})); },
    [] { glCallList(name()); },
};

template <std::size_t size>
void call_one(const Call (&calls)[size]) {
  calls[below(size)]();
}

void make_objects() {
  for (GLuint made = 0; made < kFew; ++made) {
    bind_new_texture();
    bind_new_vertex_array();
    bind_new_buffer(GL_ARRAY_BUFFER);
    for (GLuint index = 0; index < kFew; ++index)
      glVertexAttribPointer(index, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  }
  GLuint names[kFew];
  glGenSamplers(kFew, names);
  glGenTextures(kFew, names);
  for (const GLuint volume : names) glBindTexture(GL_TEXTURE_3D, volume);
  // Without a stencil buffer, the getter would clamp the stencil reference to 0.
  glGenRenderbuffers(1, names);
  glBindRenderbuffer(GL_RENDERBUFFER, names[0]);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 2, 2);
  bind_new_framebuffer();
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, names[0]);
  programs[0] = flat_program();
  programs[1] = sampling_program(1);
  glUseProgram(programs[0]);
}

void make_lists() {
  for (GLuint list = 1; list <= kFew; ++list) {
    glNewList(list, GL_COMPILE);
    glEnable(capability());
    glDepthFunc(comparison());
    glColor3f(fraction(), 0, 0);
    glEndList();
  }
}

}  // namespace

void prepare(unsigned seed) {
  generator.emplace(seed);
  make_objects();
  // All ones, the initial mask, reads differently through each getter.
  glStencilFunc(GL_ALWAYS, 1, 0xff);
  if (profile() == Profile::compat) make_lists();
}

GLuint below(GLuint limit) { return generator.value()() % limit; }

void call_at_random(GLuint count, bool with_single_indices) {
  for (GLuint call = 0; call < count; ++call) {
    const GLuint family = below(12);
    if (family == 0 && with_single_indices) {
      call_one(kSingleIndex);
    } else if (family == 1 && profile() != Profile::es) {
      call_one(kDesktop);
    } else if (family >= 9 && profile() == Profile::compat) {
      call_one(kFixedFunction);
    } else {
      call_one(kEverywhere);
    }
  }
  glGetError();
}

void draw_tidily() {
  const bool culling = glIsEnabled(GL_CULL_FACE);
  const GLenum depth_function = integer(GL_DEPTH_FUNC);
  const GLuint texture = integer(GL_TEXTURE_BINDING_2D);
  glEnable(GL_CULL_FACE);
  glDepthFunc(GL_GREATER);
  glBindTexture(GL_TEXTURE_2D, name());
  glDrawArrays(GL_POINTS, 0, 1);
  glBindTexture(GL_TEXTURE_2D, texture);
  glDepthFunc(depth_function);
  if (!culling) glDisable(GL_CULL_FACE);
}

}  // namespace oracle
