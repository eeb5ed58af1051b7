// How regions are marked, named and nested.
#include <cstring>

#include "scene.hpp"

using namespace scene;

extern "C" [[gnu::weak]] void glstatewatch_begin(const char* name);
extern "C" [[gnu::weak]] void glstatewatch_end();

namespace {

void push_group(const char* label, GLsizei length = -1) {
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, length, label);
}

}  // namespace

GL_CASE(nested_regions_each_leak, core) {
  GLSTATEWATCH_SCOPE("outer");
  glEnable(GL_CULL_FACE);
  {
    GLSTATEWATCH_SCOPE("middle");
    GLSTATEWATCH_SCOPE("inner");
    glEnable(GL_BLEND);
  }
  glDepthMask(GL_FALSE);
}

GL_CASE(outer_region_repairs_inner_leak, core) {
  GLSTATEWATCH_SCOPE("outer");
  leak_in("inner");
}

GL_CASE(outer_region_overwrites_inner_leak, core) {
  GLSTATEWATCH_SCOPE("outer");
  GLSTATEWATCH_BEGIN("inner");
  glDepthFunc(GL_NEVER);
  GLSTATEWATCH_END();
  glDepthFunc(GL_GREATER);
}

GL_CASE(inner_region_restores_outer_leak, core) {
  GLSTATEWATCH_SCOPE("outer");
  glDepthFunc(GL_GREATER);
  GLSTATEWATCH_SCOPE("inner");
  glDepthFunc(GL_NEVER);
  glDepthFunc(GL_GREATER);
}

GL_CASE(inner_region_harms_objects_and_errs, core) {
  const GLuint doomed = bind_new_buffer(GL_ARRAY_BUFFER);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
  bind_new_texture();
  GLSTATEWATCH_SCOPE("outer");
  GLSTATEWATCH_SCOPE("inner");
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 3);
  glDeleteBuffers(1, &doomed);
  glLineWidth(-1);
}

GL_CASE(scope_left_by_exception, core) {
  try {
    GLSTATEWATCH_SCOPE("sdk");
    glEnable(GL_BLEND);
    throw 1;
  } catch (int) {
    glEnable(GL_CULL_FACE);
  }
}

GL_CASE(plain_c_symbols, core) {
  cases::require(glstatewatch_begin && glstatewatch_end, "the shim is loaded");
  glstatewatch_begin("sdk");
  glEnable(GL_BLEND);
  glstatewatch_end();
}

GL_CASE(name_buffer_reused, core) {
  char name[] = "pass a";
  leak_in(name);
  name[5] = 'b';
  leak_in(name);
}

GL_CASE(repeats_with_different_values, core) {
  for (int frame = 0; frame < 10; ++frame) {
    glLineWidth(frame < 8 ? 1 : 2);
    GLSTATEWATCH_BEGIN("sdk");
    if (frame >= 2) glLineWidth(frame < 8 ? static_cast<float>(frame) : 1);
    GLSTATEWATCH_END();
    swap();
  }
}

GL_CASE(debug_groups, core) {
  push_group("scene");
  glEnable(GL_CULL_FACE);
  push_group("ui/hud, cut short", 6);
  push_group("text");
  glEnable(GL_BLEND);
  glPopDebugGroup();
  glDepthMask(GL_FALSE);
  glPopDebugGroup();
  glEnable(GL_DEPTH_TEST);
  glPopDebugGroup();
  cases::require(glGetError() == GL_NO_ERROR, "the groups are balanced");
}

GL_CASE(group_markers, es) {
  // A length of 0 means a null-terminated label here.
  extension<PFNGLPUSHGROUPMARKEREXTPROC>("glPushGroupMarkerEXT")(0, "ui/hud");
  glEnable(GL_BLEND);
  extension<PFNGLPOPGROUPMARKEREXTPROC>("glPopGroupMarkerEXT")();
  glEnable(GL_CULL_FACE);
}

GL_CASE(null_name, core) { leak_in(nullptr); }

GL_CASE(name_from_argument, core) { leak_in(cases::argument(0)); }

GL_CASE(huge_names_that_differ_at_the_end, core) {
  static char name[1 << 22];
  std::memset(name, 'x', sizeof name - 1);
  leak_in(name);
  name[sizeof name - 2] = 'y';
  leak_in(name);
}

GL_CASE(end_without_begin, core) {
  GLSTATEWATCH_END();
  leak_in("sdk");
}

GL_CASE(begin_without_end, core) { GLSTATEWATCH_BEGIN("sdk"); }

// The next two take a count, and with "leaky" leak only in the very last region.
GL_CASE(many_distinct_regions, core) {
  char name[32];
  for (int index = 1; index <= cases::number(0); ++index) {
    std::snprintf(name, sizeof name, "region %d", index);
    GLSTATEWATCH_SCOPE(name);
    if (index == cases::number(0) && cases::argument_is(1, "leaky")) glEnable(GL_BLEND);
  }
}

GL_CASE(deeply_nested_regions, core) {
  for (int depth = 0; depth < cases::number(0); ++depth) GLSTATEWATCH_BEGIN("sdk");
  if (cases::argument_is(1, "leaky")) glEnable(GL_BLEND);
  for (int depth = 0; depth < cases::number(0); ++depth) GLSTATEWATCH_END();
}

// Each region leaks on 100 units: it binds a sampler to them, or takes it off again.
GL_CASE(hundreds_of_findings, core) {
  GLuint sampler = 0;
  glCreateSamplers(1, &sampler);
  char name[32];
  for (int index = 0; index < cases::number(0); ++index) {
    std::snprintf(name, sizeof name, "region %d", index);
    GLSTATEWATCH_SCOPE(name);
    for (int unit = 0; unit < 100; ++unit) glBindSampler(unit, index % 2 == 0 ? sampler : 0);
  }
}
