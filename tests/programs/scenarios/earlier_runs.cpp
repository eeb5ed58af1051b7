// Before each case, plays as many clean frames as EARLIER_RUNS says, in the nested regions that
// EARLIER_REGIONS names. They fill the watcher's caches, and leave GL as it was but for one used name: that
// of the first vertex array, without which a core context does not draw.
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "scene.hpp"

using namespace scene;

namespace {

void set_enabled(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

void draw_as_host(GLuint array) {
  glBindVertexArray(array);
  glEnable(GL_STENCIL_TEST);
  glClear(GL_STENCIL_BUFFER_BIT);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDisable(GL_STENCIL_TEST);
  glBindVertexArray(0);
}

// Much of what the cases change is set here, and the rest stays at a default that no call has touched.
void draw_as_tidy_sdk(GLuint array) {
  const bool blending = glIsEnabled(GL_BLEND);
  const bool culling = glIsEnabled(GL_CULL_FACE);
  const GLint depth_function = integer(GL_DEPTH_FUNC);
  const GLint alignment = integer(GL_UNPACK_ALIGNMENT);
  const GLint host_array = integer(GL_VERTEX_ARRAY_BINDING);
  const GLint buffer = integer(GL_ARRAY_BUFFER_BINDING);
  const GLint program = integer(GL_CURRENT_PROGRAM);
  const GLint unit = integer(GL_ACTIVE_TEXTURE);
  GLint viewport[4];
  glGetIntegerv(GL_VIEWPORT, viewport);
  glActiveTexture(GL_TEXTURE1);
  const GLint texture = integer(GL_TEXTURE_BINDING_2D);

  glEnable(GL_BLEND);
  glEnable(GL_CULL_FACE);
  glDepthFunc(GL_ALWAYS);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
  glViewport(1, 1, 8, 8);
  glBindTexture(GL_TEXTURE_2D, 0);
  glBindBuffer(GL_ARRAY_BUFFER, 0);
  glUseProgram(0);
  glBindVertexArray(array);
  glClear(GL_STENCIL_BUFFER_BIT);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  glBindVertexArray(host_array);
  glUseProgram(program);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBindTexture(GL_TEXTURE_2D, texture);
  glActiveTexture(unit);
  glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
  glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
  glDepthFunc(depth_function);
  set_enabled(GL_CULL_FACE, culling);
  set_enabled(GL_BLEND, blending);
}

std::vector<std::string> region_names() {
  const char* listed = std::getenv("EARLIER_REGIONS");
  std::istringstream words(listed == nullptr ? "sdk" : listed);
  std::vector<std::string> names;
  for (std::string name; words >> name;) names.push_back(name);
  return names;
}

void play_earlier_runs() {
  if (earlier_runs() == 0) return;
  const std::vector<std::string> names = region_names();
  GLuint array = 0;
  glGenVertexArrays(1, &array);
  for (int run = 0; run < earlier_runs(); ++run) {
    draw_as_host(array);
    for (const std::string& name : names) {
      GLSTATEWATCH_BEGIN(name.c_str());
      draw_as_tidy_sdk(array);
    }
    for (std::size_t open = names.size(); open > 0; --open) GLSTATEWATCH_END();
    draw_as_host(array);
    swap();
  }
  glDeleteVertexArrays(1, &array);
  cases::require(glGetError() == GL_NO_ERROR, "the earlier runs raise no error");
}

[[gnu::constructor]] void play_after_open() { after_open = play_earlier_runs; }

}  // namespace
