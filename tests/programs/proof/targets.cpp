// Each kind of framebuffer object that a victim can draw into.
#include <map>

#include "victim.hpp"

using namespace victim;

namespace {

struct Format {
  GLenum storage;
  GLenum format;
  GLenum type;
  std::size_t bytes;
  const char* output = "vec4";
};

const std::map<std::string, Format> kFormats{
    {"rgba8", {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}},
    {"srgb", {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}},
    {"rgb565", {GL_RGB565, GL_RGBA, GL_UNSIGNED_BYTE, 4}},
    {"rgb10", {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 4}},
    {"half", {GL_RGBA16F, GL_RGBA, GL_FLOAT, 16}},
    {"packed_float", {GL_R11F_G11F_B10F, GL_RGBA, GL_FLOAT, 16}},
    {"float", {GL_RG32F, GL_RGBA, GL_FLOAT, 16}},
    {"signed", {GL_RGBA16I, GL_RGBA_INTEGER, GL_INT, 16, "ivec4"}},
    {"unsigned", {GL_R32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16, "uvec4"}}};

void attach(GLenum point, GLenum storage, GLsizei samples) {
  GLuint name = 0;
  if (samples == 0) {
    name = scene::bind_new_texture();
    glTexStorage2D(GL_TEXTURE_2D, 2, storage, 2 * kSize, 2 * kSize);
    return glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, name, 1);
  }
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, storage, kSize, kSize);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, name);
}

}  // namespace

// Arguments: the profile, the second attachment's format, the samples, and what leaks.
CASE(target) {
  open();
  const Format& second = kFormats.at(cases::argument(1));
  const GLsizei samples = cases::number(2);
  const std::string type = second.output;
  use_own_program_and_vertices(("layout(location = 0) out vec4 first; layout(location = 1) out " + type +
                                " second; void main() { first = vec4(0.25); second = " + type + "(300); }")
                                   .c_str());
  const GLenum both[]{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT2};
  const GLenum in_order[]{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  const GLenum* points = scene::profile() == scene::Profile::es ? in_order : both;
  const auto make = [&](GLsizei count) {
    const GLuint framebuffer = scene::bind_new_framebuffer();
    attach(points[0], GL_RGBA8, count);
    attach(points[1], second.storage, count);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, count);
    glDrawBuffers(2, points);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return framebuffer;
  };
  const GLuint resolved = make(0);
  if (samples != 0) make(samples);
  glSampleCoverage(0.5F, GL_FALSE);
  sdk([&] {
    if (cases::argument_is(3, "mask")) glColorMaski(1, GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
    if (cases::argument_is(3, "buffers")) glDrawBuffers(1, points);
    if (cases::argument_is(3, "attachment"))
      glFramebufferRenderbuffer(GL_FRAMEBUFFER, points[1], GL_RENDERBUFFER, 0);
    if (cases::argument_is(3, "coverage")) glEnable(GL_SAMPLE_COVERAGE);
    glEnable(GL_CULL_FACE);
  });
  const GLuint second_texture = 2;
  glDrawArrays(GL_TRIANGLES, 3, 3);
  std::printf("error %x\n", glGetError());
  if (cases::argument_is(3, "attachment"))
    glFramebufferTexture2D(GL_FRAMEBUFFER, points[1], GL_TEXTURE_2D, second_texture, 1);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
  for (int at = 0; samples != 0 && at < 2; ++at) {
    const GLenum only[]{at == 0 ? points[0] : GL_NONE, at == 1 ? points[1] : GL_NONE};
    glReadBuffer(points[at]);
    glDrawBuffers(2, only);
    glBlitFramebuffer(0, 0, kSize, kSize, 0, 0, kSize, kSize, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
  Pixels pixels;
  glReadBuffer(points[0]);
  pixels.read(GL_RGBA, GL_UNSIGNED_BYTE, 4);
  glReadBuffer(points[1]);
  pixels.read(second.format, second.type, second.bytes);
  pixels.print();
}
