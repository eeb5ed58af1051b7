// `random_calls PROFILE SEED [EMPTY_RUNS]` runs regions of random calls, with more of them in between.
// Arguments come from short lists, so that calls collide, and many are invalid on purpose.
#include <cstdint>
#include <iterator>

#include "scene.hpp"

using namespace scene;

namespace {

std::uint64_t generator = 0;

GLuint below(std::size_t limit) {
  generator = generator * 6364136223846793005U + 1442695040888963407U;
  return (generator >> 33U) % limit;
}

// One time in ten, an enum that no call accepts.
GLenum one_of(std::initializer_list<GLenum> choices) {
  return below(10) == 0 ? 0xbad : choices.begin()[below(choices.size())];
}

GLuint slot() { return below(12) == 0 ? 100000 : below(3); }
GLuint name() { return below(7); }
GLint small() { return static_cast<GLint>(below(6)) - 1; }
GLfloat fraction() { return static_cast<GLfloat>(small()) / 2; }
GLboolean flag() { return below(2); }
GLenum face() { return one_of({GL_FRONT, GL_BACK, GL_FRONT_AND_BACK}); }
GLenum comparison() { return one_of({GL_LESS, GL_ALWAYS, GL_EQUAL}); }
GLenum factor() { return one_of({GL_ONE, GL_ZERO, GL_SRC_ALPHA}); }
GLenum texture_target() { return one_of({GL_TEXTURE_2D, GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D}); }
GLenum framebuffer_target() { return one_of({GL_FRAMEBUFFER, GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER}); }
GLenum query_target() { return one_of({GL_ANY_SAMPLES_PASSED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN}); }
GLenum indexed_target() {
  return one_of({GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER});
}
GLenum capability() {
  return one_of({GL_BLEND, GL_SCISSOR_TEST, GL_DEPTH_TEST, GL_CULL_FACE, GL_STENCIL_TEST, GL_DITHER,
                 GL_CLIP_DISTANCE1, GL_TEXTURE_2D, GL_LIGHT1, GL_COLOR_MATERIAL, GL_TEXTURE_GEN_S});
}

template <auto destroy>
void delete_one() {
  const GLuint doomed = name();
  destroy(1, &doomed);
}

template <auto generate>
void generate_one() {
  GLuint made = 0;
  generate(1, &made);
}

// Under the watcher, Mesa may repeat its notice that a framebuffer is incomplete; see docs/limits.md.
bool draws_to_window() { return integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0; }

void print_error() { std::printf("error: %#x\n", glGetError()); }

using Call = void (*)();

const Call kEverywhere[] = {
    [] { glEnable(capability()); },
    [] { glDisable(capability()); },

    [] { glBlendFunc(factor(), factor()); },

    [] { glBlendEquation(one_of({GL_FUNC_ADD, GL_MAX, GL_MULTIPLY_KHR})); },
    [] { glBlendColor(fraction(), 0, 0, 1); },
    [] { glColorMask(flag(), flag(), GL_TRUE, GL_TRUE); },

    [] { glClearColor(fraction(), 0, 0, 0); },
    [] { glDepthFunc(comparison()); },
    [] { glDepthRangef(fraction(), 1); },
    [] { glStencilFuncSeparate(face(), comparison(), small(), 0xff); },
    [] { glStencilOp(one_of({GL_KEEP, GL_INCR}), GL_KEEP, GL_KEEP); },
    [] { glViewport(0, 0, small(), 8); },
    [] { glScissor(small(), 0, small(), 8); },
    [] { glPolygonOffset(fraction(), 0); },
    [] { glPixelStorei(one_of({GL_UNPACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS}), small()); },
    [] { glActiveTexture(GL_TEXTURE0 + slot()); },
    [] { glBindTexture(texture_target(), name()); },
    [] { glTexParameteri(texture_target(), GL_TEXTURE_MAG_FILTER, one_of({GL_NEAREST, GL_LINEAR})); },
    [] { allocate_texture(small(), 2); },
    [] { glBindSampler(slot(), name()); },
    [] { glSamplerParameteri(name(), GL_TEXTURE_COMPARE_FUNC, comparison()); },
    [] { glBindBuffer(one_of({GL_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER, GL_PIXEL_PACK_BUFFER}), name()); },
    [] { glBindBufferBase(indexed_target(), slot(), name()); },
    [] { glBindBufferRange(indexed_target(), slot(), name(), 64 * small(), 16); },
    [] { glBindVertexArray(name()); },
    [] { glEnableVertexAttribArray(slot()); },
    [] { glVertexAttribPointer(slot(), small(), GL_FLOAT, flag(), 4 * small(), nullptr); },
    [] { glVertexAttribDivisor(slot(), below(2)); },
    [] { glVertexAttribBinding(slot(), slot()); },
    [] { glBindVertexBuffer(slot(), name(), 0, 16); },
    [] { glVertexAttrib2f(slot(), fraction(), 1); },
    [] { glBindFramebuffer(framebuffer_target(), name()); },
    [] {
      glFramebufferTexture2D(framebuffer_target(), GL_COLOR_ATTACHMENT0 + slot(), GL_TEXTURE_2D, name(), 0);
    },
    [] { glReadBuffer(one_of({GL_NONE, GL_BACK, GL_COLOR_ATTACHMENT1})); },
    [] { glBindRenderbuffer(GL_RENDERBUFFER, name()); },
    [] { glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name()); },
    [] { glUseProgram(name()); },
    [] { glBeginQuery(query_target(), name()); },
    [] { glEndQuery(query_target()); },
    [] {
      if (draws_to_window()) glDrawArrays(GL_TRIANGLES, 0, 3);
    },
    [] {
      if (draws_to_window()) glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    },
    [] { glIsEnabled(capability()); },
    print_error,
    print_error,
    delete_one<glDeleteTextures>,
    delete_one<glDeleteBuffers>,
    delete_one<glDeleteSamplers>,
    delete_one<glDeleteVertexArrays>,
    delete_one<glDeleteFramebuffers>,
    delete_one<glDeleteRenderbuffers>,
    generate_one<glGenTextures>,
    generate_one<glGenBuffers>,
    generate_one<glGenVertexArrays>,
};

// Held back at first, since the watcher takes another path until it sees one.
bool sets_single_indices = false;
const Call kSingleIndex[] = {
    [] { glEnablei(one_of({GL_BLEND, GL_SCISSOR_TEST}), slot()); },
    [] { glDisablei(one_of({GL_BLEND, GL_SCISSOR_TEST}), slot()); },
    [] { glBlendFuncSeparatei(slot(), factor(), factor(), factor(), factor()); },
    [] { glColorMaski(slot(), flag(), GL_TRUE, GL_TRUE, GL_TRUE); },
    [] {
      if (profile() != Profile::es) glViewportIndexedf(slot(), fraction(), 0, 8, 8);
    },
};

const Call kDesktop[] = {
    [] { glPolygonMode(face(), one_of({GL_FILL, GL_LINE})); },

    [] { glPolygonOffsetClamp(0, 0, fraction()); },
    [] { glBindTextureUnit(slot(), name()); },
    [] { glBindTextures(slot(), small(), nullptr); },
    [] { glBindBuffersBase(indexed_target(), slot(), small(), nullptr); },
    [] { glTextureParameteri(name(), GL_TEXTURE_MAX_LEVEL, small()); },
    [] { glVertexArrayElementBuffer(name(), name()); },
    [] { glDisableVertexArrayAttrib(name(), slot()); },
    [] { glNamedFramebufferDrawBuffer(name(), one_of({GL_NONE, GL_COLOR_ATTACHMENT1})); },
    [] { glBindImageTexture(slot(), name(), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8); },
};

const Call kFixedFunction[] = {
    [] { glMatrixMode(one_of({GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE})); },
    [] { glTranslatef(fraction(), 0, 0); },
    glLoadIdentity,
    glPushMatrix,
    glPopMatrix,
    [] { glPushAttrib(one_of({GL_ENABLE_BIT, GL_COLOR_BUFFER_BIT, GL_LIGHTING_BIT, GL_TRANSFORM_BIT})); },
    [] {
      // Mesa pops the current colour only if something has read it since it was set; see docs/limits.md.
      GLfloat colour[4];
      glGetFloatv(GL_CURRENT_COLOR, colour);
      glPopAttrib();
    },
    [] { glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT); },
    glPopClientAttrib,
    [] { glColor3f(fraction(), 1, 1); },
    [] { glMultiTexCoord2f(GL_TEXTURE0 + below(3), fraction(), 0); },
    [] { glMaterialf(face(), GL_SHININESS, fraction()); },
    [] { glColorMaterial(face(), one_of({GL_EMISSION, GL_AMBIENT_AND_DIFFUSE})); },
    [] { glLightf(GL_LIGHT0 + slot(), GL_SPOT_EXPONENT, fraction()); },
    [] { glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, one_of({GL_MODULATE, GL_REPLACE})); },
    [] { glClientActiveTexture(GL_TEXTURE0 + slot()); },
    [] { glEnableClientState(one_of({GL_NORMAL_ARRAY, GL_TEXTURE_COORD_ARRAY})); },
    [] { glTexCoordPointer(small(), GL_FLOAT, 0, nullptr); },
    [] { glWindowPos2i(small(), 0); },
    [] { glCallList(name()); },
};

void call_at_random(GLuint count) {
  for (GLuint call = 0; call < count; ++call) {
    const GLuint family = below(6);
    if (sets_single_indices && below(10) == 0) {
      kSingleIndex[below(std::size(kSingleIndex))]();
    } else if (family == 0 && profile() != Profile::es) {
      kDesktop[below(std::size(kDesktop))]();
    } else if (family <= 2 && profile() == Profile::compat) {
      kFixedFunction[below(std::size(kFixedFunction))]();
    } else {
      kEverywhere[below(std::size(kEverywhere))]();
    }
  }
}

void make_host_objects() {
  GLuint names[5];
  for (const auto generate : {glGenTextures, glGenBuffers, glGenSamplers, glGenVertexArrays,
                              glGenFramebuffers, glGenRenderbuffers, glGenQueries, glGenTransformFeedbacks}) {
    generate(5, names);
  }
  flat_program();
  flat_program();
  if (profile() != Profile::compat) return;
  for (GLuint list = 1; list < 5; ++list) {
    glNewList(list, GL_COMPILE);
    glEnable(capability());
    glColor3f(fraction(), 0, 0);
    glActiveTexture(GL_TEXTURE0 + slot());
    glEndList();
  }
}

// These take a region past its first audits.
void run_empty_regions(const char* label) {
  for (int run = 0; run < cases::number(2); ++run) {
    GLSTATEWATCH_SCOPE(label);
  }
}

}  // namespace

CASE(random_calls) {
  open(profile_named(cases::argument(0)));
  generator = cases::number(1);
  make_host_objects();
  print_debug_messages();
  char label[32];
  for (int run = 0; run < 150; ++run) {
    sets_single_indices = run >= 60;
    call_at_random(below(8));
    std::snprintf(label, sizeof label, "run %d", run);
    run_empty_regions(label);
    GLSTATEWATCH_SCOPE(label);
    call_at_random(below(12));
    if (below(4) != 0) continue;
    std::snprintf(label, sizeof label, "inside run %d", run);
    run_empty_regions(label);
    GLSTATEWATCH_BEGIN(label);
    call_at_random(below(6));
    GLSTATEWATCH_END();
    call_at_random(below(4));
  }
}
