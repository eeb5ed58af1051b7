// Objects that a region deletes or keeps making.
#include <cstdint>

#include "scene.hpp"

using namespace scene;

namespace {

using Name = std::uintptr_t;

struct ObjectType {
  const char* name;
  Name (*create)();
  void (*destroy)(Name);
};

template <auto create>
Name create_one() {
  GLuint name = 0;
  create(1, &name);
  return name;
}

template <auto create, GLenum target>
Name create_one_for() {
  GLuint name = 0;
  create(target, 1, &name);
  return name;
}

template <auto destroy>
void destroy_one(Name name) {
  const GLuint names[] = {static_cast<GLuint>(name)};
  destroy(1, names);
}

const ObjectType kTypes[] = {
    {"buffer", create_one<glCreateBuffers>, destroy_one<glDeleteBuffers>},
    {"texture", create_one_for<glCreateTextures, GL_TEXTURE_2D>, destroy_one<glDeleteTextures>},
    {"renderbuffer", create_one<glCreateRenderbuffers>, destroy_one<glDeleteRenderbuffers>},
    {"sampler", create_one<glCreateSamplers>, destroy_one<glDeleteSamplers>},
    {"vertex_array", create_one<glCreateVertexArrays>, destroy_one<glDeleteVertexArrays>},
    {"framebuffer", create_one<glCreateFramebuffers>, destroy_one<glDeleteFramebuffers>},
    {"query", create_one_for<glCreateQueries, GL_TIME_ELAPSED>, destroy_one<glDeleteQueries>},
    {"transform_feedback", create_one<glCreateTransformFeedbacks>, destroy_one<glDeleteTransformFeedbacks>},
    {"program_pipeline", create_one<glCreateProgramPipelines>, destroy_one<glDeleteProgramPipelines>},
    {"program", []() -> Name { return glCreateProgram(); }, [](Name name) { glDeleteProgram(name); }},
    {"shader", []() -> Name { return glCreateShader(GL_VERTEX_SHADER); },
     [](Name name) { glDeleteShader(name); }},
    {"display_list", []() -> Name { return glGenLists(1); }, [](Name name) { glDeleteLists(name, 1); }},
    {"sync", [] { return reinterpret_cast<Name>(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)); },
     [](Name name) { glDeleteSync(reinterpret_cast<GLsync>(name)); }},
};

constexpr int kRuns = 200;

}  // namespace

// The next three run once for every type of object, in a region named after the type.
GL_CASE(each_host_object_deleted, compat) {
  for (const ObjectType& type : kTypes) {
    const Name hosts = type.create();
    std::printf("%s %zu\n", type.name, hosts);
    GLSTATEWATCH_SCOPE(type.name);
    type.destroy(hosts);
  }
}

GL_CASE(each_object_type_leaked, compat) {
  for (int run = 0; run < kRuns; ++run) {
    for (const ObjectType& type : kTypes) {
      GLSTATEWATCH_SCOPE(type.name);
      type.create();
    }
  }
}

GL_CASE(each_object_type_replaced_every_run, compat) {
  for (const ObjectType& type : kTypes) {
    Name previous = 0;
    for (int run = 0; run < kRuns; ++run) {
      GLSTATEWATCH_SCOPE(type.name);
      const Name next = type.create();
      if (previous) type.destroy(previous);
      previous = next;
    }
  }
}

GL_CASE(host_texture_deleted_by_stale_name, core) {
  glActiveTexture(GL_TEXTURE1);
  const GLuint hosts = bind_new_texture();
  glActiveTexture(GL_TEXTURE0);
  GLSTATEWATCH_SCOPE("sdk");
  glDeleteTextures(1, &hosts);
}

GL_CASE(deleted_name_used_again, compat) {
  const GLuint hosts = bind_new_texture();
  GLSTATEWATCH_SCOPE("sdk");
  glDeleteTextures(1, &hosts);
  glBindTexture(GL_TEXTURE_2D, hosts);
}

GL_CASE(flagged_program_destroyed_by_switch, core) {
  const GLuint hosts = flat_program();
  glUseProgram(hosts);
  glDeleteProgram(hosts);
  GLSTATEWATCH_SCOPE("sdk");
  glUseProgram(flat_program());
  glUseProgram(hosts);
}

GL_CASE(vertex_array_lost_every_frame, core) {
  for (int run = 0; run < kRuns; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    const GLuint never_assigned = 0;
    bind_new_vertex_array();
    glBindVertexArray(0);
    glDeleteVertexArrays(1, &never_assigned);
  }
}

GL_CASE(buffer_lost_every_fourth_frame, core) {
  for (int run = 0; run < kRuns; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    if (run % 4 != 0) glDeleteBuffers(1, &buffer);
  }
}

GL_CASE(clean_own_objects_deleted_while_bound, core) {
  for (int run = 0; run < kRuns; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    const GLuint image = bind_new_texture();
    allocate_texture(8, 8);
    const GLuint target = bind_new_framebuffer();
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image, 0);
    glDeleteFramebuffers(1, &target);
    glDeleteTextures(1, &image);
  }
}

GL_CASE(clean_unused_names_deleted, core) {
  const GLuint names[] = {0, 40, 41};
  GLSTATEWATCH_SCOPE("sdk");
  glDeleteTextures(3, names);
  glDeleteBuffers(3, names);
}

GL_CASE(clean_one_time_set_up, core) {
  for (int run = 0; run < kRuns; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    GLuint glyphs[500];
    if (run == 0) glCreateTextures(GL_TEXTURE_2D, 500, glyphs);
  }
}

GL_CASE(clean_cache_levels_off, core) {
  for (int run = 0; run < 5 * kRuns; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    GLuint glyph = 0;
    if (run < kRuns / 2) glCreateTextures(GL_TEXTURE_2D, 1, &glyph);
  }
}

GL_CASE(clean_objects_freed_in_a_sharing_context, core) {
  EGLContext loader = create_context(context);
  for (int run = 0; run < kRuns; ++run) {
    GLuint result = 0;
    GLSTATEWATCH_BEGIN("sdk");
    glCreateBuffers(1, &result);
    GLSTATEWATCH_END();
    make_current(loader);
    glDeleteBuffers(1, &result);
    make_current(context);
  }
}

GL_CASE(clean_objects_die_with_their_context, core) {
  for (int run = 0; run < 50; ++run) {
    GLSTATEWATCH_SCOPE("sdk");
    EGLContext own = create_context();
    make_current(own);
    bind_new_texture();
    make_current(context);
    eglDestroyContext(display, own);
  }
}

GL_CASE(clean_own_shader_deleted_twice, core) {
  GLSTATEWATCH_SCOPE("sdk");
  const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
  const GLuint program = glCreateProgram();
  glAttachShader(program, shader);
  glDeleteShader(shader);
  glDeleteShader(shader);
  glDeleteProgram(program);
}
