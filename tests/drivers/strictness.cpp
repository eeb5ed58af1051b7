// Correct programs that a strict driver could turn against the watcher or the library.
#include <array>
#include <cstdio>

#include "host.hpp"

CASE(empty) {
  const Host host;
  Host::run_sdk([] {});
}

// sample_shading [ERROR]: the host may leave an error pending, which it must get back.
CASE(sample_shading) {
  const Host host;
  if (cases::argument_is(0, "value")) gl("glLineWidth", -1.0F);
  if (cases::argument_is(0, "operation")) gl("glBindVertexArray", 99);
  Host::run_sdk([] {
    const bool es = std::string_view(gl<const char*>("glGetString", GL_VERSION)).starts_with("OpenGL ES");
    gl(es ? "glMinSampleShadingOES" : "glMinSampleShading", 0.0F);
    gl("glDisable", GL_SAMPLE_SHADING);
  });
}

// current_value VALUE
CASE(current_value) {
  const Host host;
  Host::run_sdk([] { gl("glVertexAttrib1f", 1, static_cast<GLfloat>(cases::number(0))); });
  const GLint array = Host::integer(GL_VERTEX_ARRAY_BINDING);
  gl("glBindVertexArray", Host::generate("glGenVertexArrays"));
  std::array<GLfloat, 4> value{};
  gl("glGetVertexAttribfv", 1, GL_CURRENT_VERTEX_ATTRIB, value.data());
  std::printf("array %d, value %g\n", array, value[0]);
}

CASE(unclamped_depths) {
  const Host host;
  gl("glDepthRangedNV", -1.0, 1.0);
  gl("glClearDepthdNV", -1.0);
  Host::run_sdk([] {
    gl("glDepthRange", 0.0, 0.5);
    gl("glClearDepth", 0.5);
  });
  std::array<GLdouble, 3> depths{};
  gl("glGetDoublev", GL_DEPTH_CLEAR_VALUE, depths.data());
  gl("glGetDoublei_v", GL_DEPTH_RANGE, 5, &depths[1]);
  std::printf("clear %g, range %g %g\n", depths[0], depths[1], depths[2]);
}
