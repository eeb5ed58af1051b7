#include "host.hpp"

#include <glstatewatch.h>

#include <cstdio>
#include <cstdlib>
#include <optional>

#include "glstate/glstate.hpp"

namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

Host::Host() : HeadlessContext(variable("TEST_GL_PROFILE")) { listen(); }

Host::~Host() { std::fputs(complaints().c_str(), stdout); }

void Host::run_sdk(const std::function<void()>& body) {
  using glstate::Group;
  for (int run = std::atoi(variable("EARLIER_RUNS").c_str()); run > 0; --run) {
    GLSTATEWATCH_SCOPE("sdk");
  }
  GLSTATEWATCH_SCOPE("sdk");
  if (variable("GUARD").empty()) return body();
  const glstate::Context context(eglGetProcAddress);
  const glstate::Selection small = Group::color | Group::multisample | Group::stencil | Group::clear;
  glstate::Guard guard(context, variable("GUARD") == "small" ? small : glstate::Selection::everything());
  body();
  for (const glstate::Result& failure : guard.restore()) std::puts(failure.message().c_str());
}

GLint Host::integer(GLenum token) {
  GLint value = 0;
  gl("glGetIntegerv", token, &value);
  return value;
}

GLuint Host::generate(const char* function) {
  GLuint name = 0;
  gl(function, 1, &name);
  return name;
}

GLuint Host::bind_new_texture(GLenum target) {
  const GLuint name = generate("glGenTextures");
  gl("glBindTexture", target, name);
  if (target == GL_TEXTURE_2D) {
    gl("glTexImage2D", target, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  } else {
    gl("glTexImage3D", target, 0, GL_RGBA, 8, 8, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  }
  return name;
}

GLuint Host::bind_new_framebuffer() {
  const GLuint name = generate("glGenFramebuffers");
  gl("glBindFramebuffer", GL_FRAMEBUFFER, name);
  return name;
}
