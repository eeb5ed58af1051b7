#include "quirks.hpp"

namespace glstate::table {
namespace {

// The two may differ in an integer's sign or in what a pointer points to.
template <class Function, class StandIn>
void adopt(Function& function, StandIn stand_in) {
  if (function == nullptr) function = reinterpret_cast<Function>(reinterpret_cast<AnyFunction>(stand_in));
}

// Early releases had one more limit, which moved the later tokens up by one.
GLenum find_storage_planes_token(const Driver& driver) {
  const GLuint planes = driver.integer(GL_PIXEL_LOCAL_STORAGE_ACTIVE_PLANES_ANGLE);
  const bool is_a_limit = planes != 0 && (driver.integer(GL_DRAW_FRAMEBUFFER_BINDING) == 0 ||
                                          planes > driver.integer(GL_MAX_PIXEL_LOCAL_STORAGE_PLANES_ANGLE));
  return GL_PIXEL_LOCAL_STORAGE_ACTIVE_PLANES_ANGLE + (is_a_limit ? 1 : 0);
}

}  // namespace

void correct_extensions(Driver& driver) {
  Functions& gl = driver.gl;
  // On the desktop this is another extension, which has no pipelines.
  if (!driver.es) gl.EXT_separate_shader_objects = 0;
  if (gl.ANGLE_shader_pixel_local_storage != 0)
    driver.storage_planes_token = find_storage_planes_token(driver);
}

bool is_known_to_fail(const Driver& driver, const Row& row) {
  if (row.token_value == GL_PROGRAM_PIPELINE_BINDING)
    return driver.hides_pipeline && driver.hooked.pipeline == nullptr;
  if (!driver.angle) return false;
  switch (row.token_value) {
    case GL_MIN_SAMPLE_SHADING_VALUE:
      return driver.version < 31;
    case GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER:
    case GL_TEXTURE_WRAP_R:
    case GL_TEXTURE_COMPARE_MODE:
    case GL_TEXTURE_COMPARE_FUNC:
      return driver.version < 30;
    default:
      return false;
  }
}

void choose_aliases(Driver& driver) {
  Functions& gl = driver.gl;
  adopt(gl.AlphaFunc, gl.AlphaFuncQCOM);
  adopt(gl.BindFramebuffer, gl.BindFramebufferEXT);
  adopt(gl.BindProgramPipeline, gl.BindProgramPipelineEXT);
  adopt(gl.BindRenderbuffer, gl.BindRenderbufferEXT);
  adopt(gl.BindTransformFeedback, gl.BindTransformFeedbackNV);
  adopt(gl.BindVertexArray, gl.BindVertexArrayAPPLE);
  adopt(gl.BindImageTexture, gl.BindImageTextureEXT);
  adopt(gl.DrawBuffers, gl.DrawBuffersNV);
  adopt(gl.FramebufferParameteri, gl.FramebufferParameteriMESA);
  adopt(gl.FramebufferTexture2DMultisampleEXT, gl.FramebufferTexture2DMultisampleIMG);
  adopt(gl.FramebufferTexture3D, gl.FramebufferTexture3DOES);
  adopt(gl.GetFramebufferParameteriv, gl.GetFramebufferParameterivMESA);
  adopt(gl.GetTexLevelParameteriv, gl.GetTexLevelParameterivANGLE);
  adopt(gl.IsProgramPipeline, gl.IsProgramPipelineEXT);
  adopt(gl.PolygonMode, gl.PolygonModeANGLE);
  adopt(gl.ProvokingVertex, gl.ProvokingVertexANGLE);
  adopt(gl.ReadBuffer, gl.ReadBufferNV);
  adopt(gl.SampleMaski, gl.SampleMaskiANGLE);
  adopt(gl.SampleMaski, gl.SampleMaskIndexedNV);
  adopt(gl.DepthRangeIndexedfOES, gl.DepthRangeIndexedfNV);
  if (driver.es && driver.version < 32 && gl.KHR_debug != 0) {
    gl.DebugMessageCallback = gl.DebugMessageCallbackKHR;
    gl.GetObjectLabel = gl.GetObjectLabelKHR;
    gl.GetPointerv = gl.GetPointervKHR;
    gl.PopDebugGroup = gl.PopDebugGroupKHR;
    gl.PushDebugGroup = gl.PushDebugGroupKHR;
  }
}

}  // namespace glstate::table
