// An EGL context on a pbuffer with depth and stencil. It needs no display and no GPU.
#pragma once

#define EGL_NO_X11
#include <EGL/egl.h>

#include <string>
#include <string_view>

class HeadlessContext {
 public:
  // Makes current a context of the driver's highest version of "core", "compat" or "es", or aborts.
  // On ANGLE the version is exactly TEST_ANGLE_VERSION.
  explicit HeadlessContext(std::string_view profile);
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  // Turns on debug messages of every severity.
  static void listen();

  // Takes the pending GL errors and the debug messages, one to a line.
  static std::string complaints();

 private:
  EGLSurface surface_;
  EGLContext context_;
};
