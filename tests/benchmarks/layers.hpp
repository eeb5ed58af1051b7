// The SDK of the loads, in a shared library of its own. Each function is one way of using GL.
#pragma once

#include <initializer_list>

#include "gl.hpp"

extern "C" {

void layer_prepare();

// Each of these puts back what it sets.
void layer_sprites(int count);
void layer_tree(int leaves);
void layer_switched_shapes(int count);
void layer_clipped_shapes(int count);
void layer_materials(int count);
void layer_direct_materials(int count);
void layer_streamed_layouts(int count);
void layer_listed_glyphs(int count);
void layer_client_arrays(int count);
void layer_passes(int count);
void layer_icon();
void layer_varied_icon();
void layer_label();
void layer_glyphs(int count, bool bind_each);
void layer_streamed_meshes(int count, bool keep_for_a_frame);

// These leave state that the host never reads.
void layer_screenshot_settings();
void layer_video_planes();
void layer_careless_icon();
}

inline constexpr GLuint kFirstPlaneUnit = 3;
inline constexpr int kPlanes = 3;

[[gnu::always_inline]] inline void immediate_square(int number) {
  glBegin(GL_TRIANGLE_FAN);
  for (const float corner : {0.0F, 1.0F, 2.0F, 3.0F}) {
    glTexCoord2f(corner / 3, 0);
    glColor3f(static_cast<float>(number % 3) / 2, corner / 3, 1);
    glVertex2f(corner, corner * corner);
  }
  glEnd();
}

// Returns its buffer, which is left bound.
[[gnu::always_inline]] inline GLuint draw_new_mesh() {
  static constexpr float kPoints[12] = {};
  GLuint mesh = 0;
  glGenBuffers(1, &mesh);
  glBindBuffer(GL_ARRAY_BUFFER, mesh);
  glBufferData(GL_ARRAY_BUFFER, sizeof kPoints, kPoints, GL_DYNAMIC_DRAW);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  return mesh;
}
