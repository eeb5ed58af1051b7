// Hosts that set plenty of state of their own before each call into a real SDK.
#pragma once

#include "scene.hpp"

inline constexpr int kFrames = 5;

class ModernHost {
 public:
  ModernHost() {
    glGenVertexArrays(1, &array_);
    glGenBuffers(1, &buffer_);
    glGenTextures(2, textures_);
    glGenSamplers(1, &sampler_);
  }

  void set_state() const {
    glUseProgram(program_);
    glBindVertexArray(array_);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
    glBindSampler(0, sampler_);
    for (const int unit : {0, 1}) {
      glActiveTexture(GL_TEXTURE0 + unit);
      glBindTexture(GL_TEXTURE_2D, textures_[unit]);
    }
    for (const GLenum test : {GL_BLEND, GL_DEPTH_TEST, GL_CULL_FACE, GL_SCISSOR_TEST}) glEnable(test);
    glBlendFunc(GL_ONE, GL_ONE);
    glDepthFunc(GL_LEQUAL);
    glViewport(2, 2, 50, 50);
    glScissor(6, 6, 44, 44);
    glClearColor(0.5F, 0.25F, 0.75F, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  }

 private:
  GLuint program_ = scene::flat_program();
  GLuint array_ = 0;
  GLuint buffer_ = 0;
  GLuint textures_[2] = {};
  GLuint sampler_ = 0;
};

class FixedFunctionHost {
 public:
  void set_state() const {
    glBindTexture(GL_TEXTURE_2D, texture_);
    for (const GLenum test : {GL_DEPTH_TEST, GL_CULL_FACE, GL_LIGHTING}) glEnable(test);
    glBlendFunc(GL_ONE, GL_ONE);
    glShadeModel(GL_FLAT);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_REPLACE);
    glViewport(2, 2, 50, 50);
    glScissor(6, 6, 44, 44);
    glColor4f(0.5F, 0.25F, 0.75F, 1);
    glTexCoord2f(0, 0);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glVertexPointer(3, GL_FLOAT, 0, mesh_);
    glNormalPointer(GL_FLOAT, 0, mesh_);
  }

 private:
  GLuint texture_ = scene::bind_new_texture();
  float mesh_[9] = {};
};

// Makes the SDK's call, in a region unless the case's first argument is "unmarked", and ends the frame.
template <class Body>
void finish_frame_with(Body call_sdk) {
  const bool marked = !cases::argument_is(0, "unmarked");
  if (marked) GLSTATEWATCH_BEGIN("sdk");
  call_sdk();
  if (marked) GLSTATEWATCH_END();
  glClear(GL_DEPTH_BUFFER_BIT);
  scene::swap();
}
