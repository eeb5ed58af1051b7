// Names that are deleted, used again, or taken to another context.
#include "pair.hpp"

using namespace pair;

namespace {

struct Kind {
  const char* name;
  GLuint (*make)();
  void (*use)(GLuint);
  void (*remove)(GLuint);
};

template <auto generate>
GLuint generated() {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

template <auto remove>
void removed(GLuint name) {
  remove(1, &name);
}

void count_samples(GLuint query) {
  if (query == 0) return;
  glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
  glEndQuery(GL_ANY_SAMPLES_PASSED);
}

const Kind kKinds[] = {
    {"buffer", generated<glGenBuffers>, [](GLuint name) { glBindBuffer(GL_ARRAY_BUFFER, name); },
     removed<glDeleteBuffers>},
    {"texture", generated<glGenTextures>, [](GLuint name) { glBindTexture(GL_TEXTURE_2D, name); },
     removed<glDeleteTextures>},
    {"renderbuffer", generated<glGenRenderbuffers>,
     [](GLuint name) { glBindRenderbuffer(GL_RENDERBUFFER, name); }, removed<glDeleteRenderbuffers>},
    {"sampler", generated<glGenSamplers>, [](GLuint name) { glBindSamplers(0, 1, &name); },
     removed<glDeleteSamplers>},
    {"program", [] { return program(kGreen); }, glUseProgram, glDeleteProgram},
    {"vertex_array", generated<glGenVertexArrays>, glBindVertexArray, removed<glDeleteVertexArrays>},
    {"framebuffer", generated<glGenFramebuffers>,
     [](GLuint name) { glBindFramebuffer(GL_FRAMEBUFFER, name); }, removed<glDeleteFramebuffers>},
    {"query", generated<glGenQueries>, count_samples, removed<glDeleteQueries>},
    {"transform_feedback", generated<glGenTransformFeedbacks>,
     [](GLuint name) { glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, name); },
     removed<glDeleteTransformFeedbacks>},
    {"program_pipeline", generated<glGenProgramPipelines>, glBindProgramPipeline,
     removed<glDeleteProgramPipelines>},
};

const Kind& kind_asked_for() {
  for (const Kind& kind : kKinds) {
    if (cases::argument_is(4, kind.name)) return kind;
  }
  cases::require(false, "a type of object");
  return kKinds[0];
}

// `lose` takes the SDK's object away in one frame. Once cured, the SDK then makes another.
template <class Lose>
void use_after(Lose lose) {
  const Kind& kind = kind_asked_for();
  GLuint name = 0;
  GLenum error = GL_NO_ERROR;
  while (next_frame()) {
    if (frame() == 2) lose(kind, name);
    if (frame() == 2 && !broken()) name = 0;
    sdk([&] {
      if (name == 0) name = kind.make();
      kind.use(name);
      kind.use(0);
      error = glGetError();
    });
    glFlush();
  }
  judge(error == GL_NO_ERROR);
}

}  // namespace

PAIR(deleted_by_host) {
  use_after([](const Kind& kind, GLuint name) { kind.remove(name); });
}

PAIR(made_in_another_context) {
  use_after([](const Kind&, GLuint) { scene::make_current(scene::create_context()); });
}

// Both contexts have a framebuffer 1.
PAIR(name_is_hosts_in_this_context) {
  GLuint own = 0;
  GLuint hosts = 0;
  GLuint reached = 0;
  while (next_frame()) {
    if (frame() == 2) {
      scene::make_current(scene::create_context());
      hosts = scene::bind_new_framebuffer();
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      if (!broken()) own = 0;
    }
    sdk([&] {
      if (own == 0) glGenFramebuffers(1, &own);
      glBindFramebuffer(GL_FRAMEBUFFER, own);
      reached = scene::integer(GL_FRAMEBUFFER_BINDING);
      glBindFramebuffer(GL_FRAMEBUFFER, hosts);
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
    });
    glFlush();
  }
  judge(reached != hosts);
}

PAIR(attached_name_used_again) {
  const GLuint image = texture(kBlue);
  GLuint reader = 0;
  GLuint seen = 0;
  while (next_frame()) {
    if (frame() == 2) {
      glDeleteTextures(1, &image);
      glBindTexture(GL_TEXTURE_2D, image);
      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &kGreen);
    }
    sdk([&] {
      if (reader == 0 || (frame() == 2 && !broken())) reader = framebuffer(image);
      glBindFramebuffer(GL_FRAMEBUFFER, reader);
      seen = pixel();
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
    });
  }
  judge(seen == kGreen);
}

PAIR(own_name_taken_by_host) {
  const GLuint shader = program(Paint::texture);
  GLuint glyphs = 0;
  while (next_frame()) {
    if (frame() == 2) {
      glDeleteTextures(1, &glyphs);
      glBindTexture(GL_TEXTURE_2D, glyphs);
      if (!broken()) glyphs = 0;
    }
    sdk([&] {
      const GLuint old = scene::integer(GL_TEXTURE_BINDING_2D);
      if (glyphs == 0) glyphs = texture(kGreen);
      glBindTexture(GL_TEXTURE_2D, glyphs);
      draw_politely(shader);
      glBindTexture(GL_TEXTURE_2D, old);
    });
  }
  judge(pixel() == kGreen);
}

PAIR(host_uses_what_sdk_deleted) {
  GLuint result = 0;
  const auto make = [&] {
    result = texture(kGreen);
    glBindTexture(GL_TEXTURE_2D, 0);
  };
  sdk(make);
  while (next_frame()) {
    sdk([&] {
      if (frame() != 2) return;
      glDeleteTextures(1, &result);
      if (!broken()) make();
    });
    glBindTexture(GL_TEXTURE_2D, result);
    glBindTexture(GL_TEXTURE_2D, 0);
  }
  judge(glGetError() == GL_NO_ERROR);
}
