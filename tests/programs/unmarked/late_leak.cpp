// `late_leak FRAME [REGION...]` runs a game whose SDK leaks its depth function in that one frame only.
// Markers of the given names go around the SDK. The host prints what it finds changed.
#include "scene.hpp"
#include "sdk.hpp"

using namespace scene;

GL_CASE(late_leak, core) {
  const int late_frame = cases::number(0);
  const GLuint host_program = sampling_program(0);
  const GLuint sdk_program = flat_program();
  const GLuint array = bind_new_vertex_array();
  bind_new_texture();
  allocate_texture(2, 2);
  glUseProgram(host_program);
  glViewport(0, 0, 2, 2);
  for (int frame = 0; frame < late_frame + 10; ++frame) {
    glDepthFunc(GL_LEQUAL);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glEnable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (frame == late_frame) glEnable(GL_CULL_FACE);

    int markers = 0;
    for (; *cases::argument(markers + 1) != '\0'; ++markers) GLSTATEWATCH_BEGIN(cases::argument(markers + 1));
    sdk_draw_frame(sdk_program, array, frame == late_frame);
    for (; markers > 0; --markers) GLSTATEWATCH_END();

    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
    if (integer(GL_DEPTH_FUNC) != GL_LEQUAL) std::printf("depth function changed in frame %d\n", frame);
    if (frame == late_frame) glDisable(GL_CULL_FACE);
    swap();
  }
  cases::require(glGetError() == GL_NO_ERROR, "no call fails");
}
