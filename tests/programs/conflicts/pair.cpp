#include "pair.hpp"

extern "C" void run_guest(void (*body)(void*), void* data);

namespace pair {
namespace {

int frames = -1;

GLuint link(const char* colour, float depth) {
  char vertex[320];
  char fragment[320];
  std::snprintf(
      vertex, sizeof vertex,
      "layout(location = 0) in vec4 given; out vec4 paint; void main() { paint = given; int corner = "
      "gl_VertexID %% 3; gl_Position = vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, %f, 1.0); }",
      depth);
  std::snprintf(
      fragment, sizeof fragment,
      "layout(location = 0) uniform vec4 tint; layout(location = 1) uniform float spare; uniform sampler2D "
      "image; layout(std140) uniform Block { uint bits; }; in vec4 paint; out vec4 colour; void main() { "
      "colour = %s; }",
      colour);
  const bool es = scene::profile() == scene::Profile::es;
  return scene::link_program(es ? "#version 310 es\nprecision highp float;\n" : "#version 430\n", vertex,
                             fragment);
}

}  // namespace

void open() {
  scene::open(scene::profile_named(cases::argument(0)));
  scene::bind_new_vertex_array();
}

void call_sdk(void (*body)(void*), void* data) {
  const bool markers = cases::argument_is(1, "markers");
  const bool group = cases::argument_is(1, "group");
  if (markers) GLSTATEWATCH_BEGIN("sdk");
  if (group) glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "sdk");
  run_guest(body, data);
  if (group) glPopDebugGroup();
  if (markers) GLSTATEWATCH_END();
}

bool next_frame() {
  constexpr int kFrames = 5;
  if (++frames != 0) scene::swap();
  return frames < cases::number(3) + kFrames;
}

int frame() { return frames - cases::number(3); }

bool broken() { return cases::argument_is(2, "broken") && (cases::number(3) == 0 || frame() >= 0); }

GLuint program(Paint paint, float depth) {
  const char* const colours[] = {"tint + spare", "texelFetch(image, ivec2(0), 0)", "paint",
                                 "unpackUnorm4x8(bits)"};
  return link(colours[static_cast<int>(paint)], depth);
}

GLuint program(GLuint colour, float depth) {
  char text[48];
  std::snprintf(text, sizeof text, "unpackUnorm4x8(%uu)", colour);
  return link(text, depth);
}

GLuint texture(GLuint colour) {
  const GLuint texels[] = {colour, colour};
  const GLuint name = scene::bind_new_texture();
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
               colour == 0 ? nullptr : texels);
  return name;
}

GLuint framebuffer(GLuint colours) {
  const GLuint name = scene::bind_new_framebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colours, 0);
  return name;
}

void upload(GLuint colour, int x) {
  glTexSubImage2D(GL_TEXTURE_2D, 0, x, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &colour);
}

void tint(GLuint colour) {
  glUniform4f(0, colour == kRed ? 1 : 0, colour == kGreen ? 1 : 0, colour == kBlue ? 1 : 0, 1);
}

void draw(GLuint with) {
  glUseProgram(with);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void draw_politely(GLuint with) {
  const GLuint old = scene::integer(GL_CURRENT_PROGRAM);
  draw(with);
  glUseProgram(old);
}

GLuint pixel() {
  GLuint colour = 0;
  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &colour);
  return colour;
}

void judge(bool right) { std::puts(right ? "right" : "wrong"); }

}  // namespace pair
