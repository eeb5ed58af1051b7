// Hosts that take the output of `fix` as a plugin: `[FIX_PLUGIN=FILE] fix_hosts CASE [unmarked]`.
#pragma once

#include <dlfcn.h>

#include <cstdlib>
#include <functional>

#include "scene.hpp"

inline constexpr int kFrames = 4;

inline void call_sdk(const std::function<void()>& sdk) {
  using Wrapper = void (*)(const std::function<void()>&);
  static const Wrapper kWrapper = []() -> Wrapper {
    const char* path = std::getenv("FIX_PLUGIN");
    if (path == nullptr) return [](const std::function<void()>& body) { body(); };
    void* plugin = dlopen(path, RTLD_NOW);
    cases::require(plugin != nullptr, "loading the plugin");
    return reinterpret_cast<Wrapper>(dlsym(plugin, "with_fix"));
  }();
  const bool marked = !cases::argument_is(0, "unmarked");
  if (marked) GLSTATEWATCH_BEGIN("sdk");
  kWrapper(sdk);
  if (marked) GLSTATEWATCH_END();
}

// Prints the colours in the middle and near the top right, and ends the frame.
inline void print_picture() {
  unsigned char pixel[4] = {};
  glReadPixels(scene::kSize / 2, scene::kSize / 2, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  constexpr const char* kNames[] = {"black", "red", "green", "yellow"};
  std::printf("%s %s\n", kNames[(pixel[0] > 128 ? 1 : 0) + (pixel[1] > 128 ? 2 : 0)], scene::corner_colour());
  scene::swap();
}

inline GLuint use_colour(float red, float green) {
  const GLuint program = scene::flat_program();
  glUseProgram(program);
  glUniform4f(glGetUniformLocation(program, "tint"), red, green, 0, 1);
  return program;
}

inline GLuint bind_colour(float red, float green) {
  const GLuint texture = scene::bind_new_texture();
  const float texel[] = {red, green, 0, 1};
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_FLOAT, texel);
  return texture;
}

inline void fill() { glDrawArrays(GL_TRIANGLES, 0, 3); }

inline void scissor_to_corner() { glScissor(scene::kSize - 8, scene::kSize - 8, 8, 8); }
