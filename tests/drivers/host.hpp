// A host with a context of TEST_GL_PROFILE, which runs an SDK's code as a region.
#pragma once

#include <glad/gl.h>

#include <functional>

#include "cases.hpp"
#include "headless_context.hpp"

// Calls any function by name. The arguments must have its parameters' types.
template <class Result = void, class... Arguments>
Result gl(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(eglGetProcAddress(name))(arguments...);
}

struct Host : HeadlessContext {
  Host();

  // Prints the pending errors and the debug messages.
  ~Host();

  // GUARD=full or GUARD=small puts a glstate::Guard around the body. EARLIER_RUNS empty runs come first.
  static void run_sdk(const std::function<void()>& body);

  static GLint integer(GLenum token);
  static GLuint generate(const char* function);

  // Makes a texture of 8 by 8, with 4 layers if it has any, and leaves it bound.
  static GLuint bind_new_texture(GLenum target);
  static GLuint bind_new_framebuffer();
};
