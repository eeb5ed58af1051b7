// These cases print what the host and the SDK see, for --restore and --isolate to change.
#include "scene.hpp"

using namespace scene;

namespace {

GLint texture_parameter(GLuint texture, GLenum name) {
  GLint value = 0;
  glGetTextureParameteriv(texture, name, &value);
  return value;
}

GLint indexed(GLenum name, GLuint index) {
  GLint values[4] = {};
  glGetIntegeri_v(name, index, values);
  return values[0];
}

}  // namespace

// The host's depth test hides the SDK's picture, and the SDK's scissor cuts the host's clear.
GL_CASE(picture, core) {
  glClearDepth(0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  GLSTATEWATCH_BEGIN("sdk");
  draw_red();
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 8, 8);
  GLSTATEWATCH_END();
  std::printf("sdk=%s ", corner_colour());
  glClearColor(0, 1, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  std::printf("host=%s\n", corner_colour());
}

GL_CASE(heal_bindings, core) {
  const GLuint ranged = bind_new_buffer(GL_UNIFORM_BUFFER);
  glBindBufferRange(GL_UNIFORM_BUFFER, 1, ranged, 64, 32);
  bind_new_buffer(GL_UNIFORM_BUFFER);
  glEnablei(GL_BLEND, 1);
  glActiveTexture(GL_TEXTURE3);
  GLSTATEWATCH_BEGIN("sdk");
  glBindBufferBase(GL_UNIFORM_BUFFER, 1, bind_new_buffer(GL_UNIFORM_BUFFER));
  glEnable(GL_BLEND);
  glActiveTexture(GL_TEXTURE1);
  bind_new_texture();
  GLSTATEWATCH_END();
  std::printf("generic=%d point=%d start=%d blend=%d%d unit=%d texture=%d error=%u\n",
              integer(GL_UNIFORM_BUFFER_BINDING), indexed(GL_UNIFORM_BUFFER_BINDING, 1),
              indexed(GL_UNIFORM_BUFFER_START, 1), glIsEnabledi(GL_BLEND, 0), glIsEnabledi(GL_BLEND, 1),
              integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0, indexed(GL_TEXTURE_BINDING_2D, 1), glGetError());
}

GL_CASE(heal_host_objects, core) {
  const GLuint texture = bind_new_texture();
  glBindTexture(GL_TEXTURE_2D, 0);
  GLuint sampler = 0;
  glCreateSamplers(1, &sampler);
  bind_new_vertex_array();
  bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER);
  bind_new_framebuffer();
  GLSTATEWATCH_BEGIN("sdk");
  glTextureParameteri(texture, GL_TEXTURE_MAX_LEVEL, 3);
  glSamplerParameteri(sampler, GL_TEXTURE_MAX_LOD, 5);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
  glEnableVertexAttribArray(2);
  glReadBuffer(GL_COLOR_ATTACHMENT2);
  GLSTATEWATCH_END();
  GLint lod = 0;
  GLint enabled = 0;
  glGetSamplerParameteriv(sampler, GL_TEXTURE_MAX_LOD, &lod);
  glGetVertexAttribiv(2, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &enabled);
  std::printf("level=%d lod=%d elements=%d attribute=%d read=%d error=%u\n",
              texture_parameter(texture, GL_TEXTURE_MAX_LEVEL), lod, integer(GL_ELEMENT_ARRAY_BUFFER_BINDING),
              enabled, integer(GL_READ_BUFFER) - GL_COLOR_ATTACHMENT0, glGetError());
}

GL_CASE(heal_stacks_and_queries, compat) {
  glTranslatef(3, 0, 0);
  GLSTATEWATCH_BEGIN("sdk");
  GLuint timer = 0;
  glGenQueries(1, &timer);
  glBeginQuery(GL_TIME_ELAPSED, timer);
  glPushAttrib(GL_ENABLE_BIT);
  glPushMatrix();
  glLoadIdentity();
  glMatrixMode(GL_PROJECTION);
  GLSTATEWATCH_END();
  GLint query = 0;
  GLfloat matrix[16];
  glGetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &query);
  glGetFloatv(GL_MODELVIEW_MATRIX, matrix);
  std::printf("query=%d attributes=%d matrices=%d x=%g modelview=%d error=%u\n", query,
              integer(GL_ATTRIB_STACK_DEPTH), integer(GL_MODELVIEW_STACK_DEPTH), matrix[12],
              integer(GL_MATRIX_MODE) == GL_MODELVIEW, glGetError());
}

GL_CASE(heal_without_reviving_a_name, compat) {
  const GLuint hosts = bind_new_texture();
  GLSTATEWATCH_BEGIN("sdk");
  glDeleteTextures(1, &hosts);
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  std::printf("alive=%d blend=%d error=%u\n", glIsTexture(hosts), glIsEnabled(GL_BLEND), glGetError());
}

GL_CASE(heal_with_an_error_pending, core) {
  glLineWidth(-1);
  GLSTATEWATCH_BEGIN("sdk");
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  std::printf("blend=%d error=%#x\n", glIsEnabled(GL_BLEND), glGetError());
}

GL_CASE(heal_in_every_frame, core) {
  int leaked = 0;
  for (int frame = 0; frame < 300; ++frame) {
    GLSTATEWATCH_BEGIN("sdk");
    glEnable(GL_BLEND);
    GLSTATEWATCH_END();
    leaked += glIsEnabled(GL_BLEND);
  }
  std::printf("leaked=%d\n", leaked);
}

GL_CASE(two_sdks_with_state_of_their_own, core) {
  const auto print_view = [](const char* who) {
    std::printf("%s: depth=%d width=%d x=%d target=%d\n", who, glIsEnabled(GL_DEPTH_TEST),
                integer(GL_LINE_WIDTH), integer(GL_VIEWPORT), integer(GL_DRAW_FRAMEBUFFER_BINDING));
  };
  const auto run_sdk = [&](const char* name, float width) {
    GLSTATEWATCH_SCOPE(name);
    print_view(name);
    glLineWidth(width);
    glViewport(9, 9, 9, 9);
  };
  glEnable(GL_DEPTH_TEST);
  glLineWidth(2);
  for (int frame = 1; frame <= 2; ++frame) {
    bind_new_framebuffer();
    glViewport(frame, 0, 8, 8);
    run_sdk("first", 3);
    run_sdk("second", 4);
    print_view("host");
  }
}

// Each lives only as long as it stays bound.
GL_CASE(host_uses_deleted_objects, core) {
  const GLuint program = flat_program();
  glUseProgram(program);
  glDeleteProgram(program);
  const GLuint texture = bind_new_texture();
  make_current(create_context(context));
  glDeleteTextures(1, &texture);
  make_current(context);
  {
    GLSTATEWATCH_SCOPE("sdk");
  }
  std::printf("program=%d texture=%d\n", integer(GL_CURRENT_PROGRAM), integer(GL_TEXTURE_BINDING_2D));
}

[[gnu::noinline]] void sdk_with_a_region_of_its_own() {
  glLineWidth(3);
  {
    GLSTATEWATCH_SCOPE("inner");
    std::printf("inner=%d ", integer(GL_LINE_WIDTH));
    glLineWidth(4);
  }
  std::printf("outer=%d ", integer(GL_LINE_WIDTH));
}

GL_CASE(isolated_sdk_nests_regions, core) {
  glLineWidth(2);
  sdk_with_a_region_of_its_own();
  std::printf("host=%d\n", integer(GL_LINE_WIDTH));
}
