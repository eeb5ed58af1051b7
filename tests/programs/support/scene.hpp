// What a GL test case needs: a context, the markers, and shorthands for making objects.
#pragma once

#include <glstatewatch.h>

#include <cstdio>
#include <initializer_list>

#include "cases.hpp"
#include "gl.hpp"
#include "headless.hpp"

namespace scene {

// Each of these makes an object and leaves it bound.
GLuint bind_new_buffer(GLenum target);
GLuint bind_new_texture();
GLuint bind_new_vertex_array();
GLuint bind_new_framebuffer(GLenum target = GL_FRAMEBUFFER);

// Gives the bound 2D texture an RGBA8 image.
void allocate_texture(int width, int height);

// The preamble, with the #version line, goes before both shaders.
GLuint link_program(const char* preamble, const char* vertex, const char* fragment);

// Links a program that fills the viewport. It uses three names: its own, then two for shaders.
GLuint flat_program();
// The same, with the colour from the 2D texture on `unit`.
GLuint sampling_program(int unit);

// Draws with a program and a vertex array of its own, then binds 0 for both.
void draw_red();

// Runs a region that leaves blending on, then turns it off.
inline void leak_in(const char* name) {
  GLSTATEWATCH_BEGIN(name);
  glEnable(GL_BLEND);
  GLSTATEWATCH_END();
  glDisable(GL_BLEND);
}

GLint integer(GLenum name);

// From now on, the driver's debug messages go to stdout.
void print_debug_messages();

// "red", "green" or "black", for a pixel near the top right.
const char* corner_colour();

// For functions that libGL does not export.
template <class Function>
Function extension(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

}  // namespace scene

// A case that starts with a current context of that profile.
#define GL_CASE(name, profile)                     \
  static void name();                              \
  static const cases::Case name##_case(#name, [] { \
    scene::open(scene::Profile::profile);          \
    name();                                        \
  });                                              \
  static void name()
