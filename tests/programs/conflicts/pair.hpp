// A host and an SDK in one case: `pairs CASE PROFILE WAY broken|cured [FRAMES BEFORE IT BREAKS]`.
// WAY is how the SDK is marked: markers, group or none. A case prints whether the driver's result is right.
#pragma once

#include "scene.hpp"

namespace pair {

inline constexpr GLuint kRed = 0xff0000ff;
inline constexpr GLuint kGreen = 0xff00ff00;
inline constexpr GLuint kBlue = 0xffff0000;

void open();
void call_sdk(void (*body)(void*), void* data);

template <class Body>
void sdk(Body body) {
  call_sdk([](void* data) { (*static_cast<Body*>(data))(); }, &body);
}

// Swaps, and returns whether there is a frame left.
bool next_frame();
int frame();
bool broken();

// Each fills the viewport, at this depth, with a uniform at location 0, the texture on unit 0, attribute 0,
// or the uniform block at binding 0.
enum class Paint { uniform, texture, attribute, block };
GLuint program(Paint paint, float depth = 0);
GLuint program(GLuint colour, float depth = 0);

// Both are left bound. The texture has two texels side by side, and the first is shown.
GLuint texture(GLuint colour);
GLuint framebuffer(GLuint colours);

void upload(GLuint colour, int x = 0);
void tint(GLuint colour);
void draw(GLuint with);
// Puts the program back.
void draw_politely(GLuint with);

GLuint pixel();
void judge(bool right);

}  // namespace pair

#define PAIR(name)                                 \
  static void name();                              \
  static const cases::Case name##_case(#name, [] { \
    pair::open();                                  \
    name();                                        \
  });                                              \
  static void name()
