// The kind of guard that SDKs write for themselves, as the benchmark's baseline. It needs GL's prototypes.
#pragma once

#include <GL/glcorearb.h>

#include <array>

namespace hand_written {

inline void set_enabled(GLenum capability, GLboolean on) {
  on != 0 ? glEnable(capability) : glDisable(capability);
}

class Unindexed {
 public:
  Unindexed() : depth_test_(glIsEnabled(GL_DEPTH_TEST)), cull_face_(glIsEnabled(GL_CULL_FACE)) {
    glGetIntegerv(GL_DEPTH_FUNC, &depth_function_);
    glGetBooleanv(GL_DEPTH_WRITEMASK, &depth_mask_);
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer_);
  }
  ~Unindexed() {
    set_enabled(GL_DEPTH_TEST, depth_test_);
    set_enabled(GL_CULL_FACE, cull_face_);
    glDepthFunc(depth_function_);
    glDepthMask(depth_mask_);
    glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  }

 private:
  GLboolean depth_test_, cull_face_, depth_mask_;
  GLint depth_function_, buffer_;
};

struct Blend {
  GLboolean enabled;
  GLint source, destination, source_alpha, destination_alpha, equation, equation_alpha;
};

struct Scissor {
  GLboolean enabled;
  std::array<GLint, 4> box;
};

class Guard : Unindexed {
 public:
  Guard() {
    blend_.enabled = glIsEnabled(GL_BLEND);
    glGetIntegerv(GL_BLEND_SRC_RGB, &blend_.source);
    glGetIntegerv(GL_BLEND_DST_RGB, &blend_.destination);
    glGetIntegerv(GL_BLEND_SRC_ALPHA, &blend_.source_alpha);
    glGetIntegerv(GL_BLEND_DST_ALPHA, &blend_.destination_alpha);
    glGetIntegerv(GL_BLEND_EQUATION_RGB, &blend_.equation);
    glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &blend_.equation_alpha);
    scissor_.enabled = glIsEnabled(GL_SCISSOR_TEST);
    glGetIntegerv(GL_SCISSOR_BOX, scissor_.box.data());
  }
  ~Guard() {
    set_enabled(GL_BLEND, blend_.enabled);
    glBlendFuncSeparate(blend_.source, blend_.destination, blend_.source_alpha, blend_.destination_alpha);
    glBlendEquationSeparate(blend_.equation, blend_.equation_alpha);
    set_enabled(GL_SCISSOR_TEST, scissor_.enabled);
    glScissor(scissor_.box[0], scissor_.box[1], scissor_.box[2], scissor_.box[3]);
  }

 private:
  Blend blend_;
  Scissor scissor_;
};

class IndexedGuard : Unindexed {
 public:
  IndexedGuard(GLuint buffers, GLuint viewports) : buffers_(buffers), viewports_(viewports) {
    for (GLuint i = 0; i < buffers_; ++i) {
      Blend& blend = blends_.at(i);
      blend.enabled = glIsEnabledi(GL_BLEND, i);
      glGetIntegeri_v(GL_BLEND_SRC_RGB, i, &blend.source);
      glGetIntegeri_v(GL_BLEND_DST_RGB, i, &blend.destination);
      glGetIntegeri_v(GL_BLEND_SRC_ALPHA, i, &blend.source_alpha);
      glGetIntegeri_v(GL_BLEND_DST_ALPHA, i, &blend.destination_alpha);
      glGetIntegeri_v(GL_BLEND_EQUATION_RGB, i, &blend.equation);
      glGetIntegeri_v(GL_BLEND_EQUATION_ALPHA, i, &blend.equation_alpha);
    }
    for (GLuint i = 0; i < viewports_; ++i) {
      scissors_.at(i).enabled = glIsEnabledi(GL_SCISSOR_TEST, i);
      glGetIntegeri_v(GL_SCISSOR_BOX, i, scissors_[i].box.data());
    }
  }
  ~IndexedGuard() {
    for (GLuint i = 0; i < buffers_; ++i) {
      const Blend& blend = blends_[i];
      blend.enabled != 0 ? glEnablei(GL_BLEND, i) : glDisablei(GL_BLEND, i);
      glBlendFuncSeparatei(i, blend.source, blend.destination, blend.source_alpha, blend.destination_alpha);
      glBlendEquationSeparatei(i, blend.equation, blend.equation_alpha);
    }
    for (GLuint i = 0; i < viewports_; ++i) {
      scissors_[i].enabled != 0 ? glEnablei(GL_SCISSOR_TEST, i) : glDisablei(GL_SCISSOR_TEST, i);
      glScissorIndexedv(i, scissors_[i].box.data());
    }
  }

 private:
  GLuint buffers_, viewports_;
  std::array<Blend, 16> blends_;
  std::array<Scissor, 16> scissors_;
};

}  // namespace hand_written
