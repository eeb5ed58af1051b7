// The state that takes more than one plain GL call to read or write. The table names these functions.
// A writer changes its own setting and nothing else, and raises no GL error.
#pragma once

#include <algorithm>
#include <array>

#include "access.hpp"

namespace glstate::table::irregular {

inline Problem set_enabled(const Driver& driver, GLenum token, const Word* in) {
  (*in != 0 ? driver.gl.Enable : driver.gl.Disable)(token);
  return Problem::none;
}

inline Problem set_enabled_at(const Driver& driver, GLenum token, GLuint index, const Word* in) {
  (*in != 0 ? driver.gl.Enablei : driver.gl.Disablei)(token, index);
  return Problem::none;
}

// glBlendEquationSeparate rejects the advanced equations.
inline Problem set_blend_equation(const Driver& driver, const Word* in) {
  in[0] == in[1] ? driver.gl.BlendEquation(in[0]) : driver.gl.BlendEquationSeparate(in[0], in[1]);
  return Problem::none;
}

inline Problem set_blend_equation_at(const Driver& driver, GLuint index, const Word* in) {
  in[0] == in[1] ? driver.gl.BlendEquationi(index, in[0])
                 : driver.gl.BlendEquationSeparatei(index, in[0], in[1]);
  return Problem::none;
}

// The core profile forbids reading an attribute's current value while no vertex array is bound.
class SomeVertexArray {
 public:
  explicit SomeVertexArray(const Driver& driver, bool needed = true) : driver_(driver) {
    if (!needed || driver.reads_current_values_freely || !lacks_vertex_array(driver)) return;
    driver.gl.GenVertexArrays(1, &name_);
    driver.gl.BindVertexArray(name_);
  }
  SomeVertexArray(const SomeVertexArray&) = delete;
  SomeVertexArray& operator=(const SomeVertexArray&) = delete;
  ~SomeVertexArray() {
    if (name_ == 0) return;
    driver_.gl.BindVertexArray(0);
    driver_.gl.DeleteVertexArrays(1, &name_);
  }

 private:
  const Driver& driver_;
  GLuint name_ = 0;
};

// The front face's getters give the face that EXT_stencil_two_side has selected.
class FrontStencilFace {
 public:
  explicit FrontStencilFace(const Driver& driver)
      : driver_(driver),
        switched_(driver.has(Id::active_stencil_face_ext) &&
                  driver.integer(GL_ACTIVE_STENCIL_FACE_EXT) == GL_BACK) {
    if (switched_) driver.gl.ActiveStencilFaceEXT(GL_FRONT);
  }
  FrontStencilFace(const FrontStencilFace&) = delete;
  FrontStencilFace& operator=(const FrontStencilFace&) = delete;
  ~FrontStencilFace() {
    if (switched_) driver_.gl.ActiveStencilFaceEXT(GL_BACK);
  }

 private:
  const Driver& driver_;
  bool switched_;
};

// irregular_pipeline.cpp
void get_unclamped(const Driver& driver, GLenum token, Word* out);
void get_environment_colour(const Driver& driver, Word* out);
void get_depth(const Driver& driver, GLenum token, Word* out);
void get_depth_range(const Driver& driver, GLenum token, Word* out);
void get_depth_range_at(const Driver& driver, GLenum token, GLuint index, Word* out);
void get_size(const Driver& driver, GLenum token, GLuint index, Word* out);
void get_stencil_mask(const Driver& driver, GLenum token, Word* out);
void get_stencil_reference(const Driver& driver, GLenum token, Word* out);
void get_pipeline(const Driver& driver, GLenum token, Word* out);
void get_polygon_mode(const Driver& driver, GLenum token, Word* out);
Problem set_clear_depth(const Driver& driver, const Word* in);
Problem set_depth_range(const Driver& driver, const Word* in);
Problem set_depth_range_at(const Driver& driver, GLuint index, const Word* in);
Problem set_polygon_mode(const Driver& driver, const Word* in);
Problem set_polygon_offset(const Driver& driver, const Word* in);
Problem set_polygon_offset_clamp(const Driver& driver, const Word* in);
Problem set_viewport(const Driver& driver, const Word* in);
Problem use_program(const Driver& driver, const Word* in);
Problem bind_pipeline(const Driver& driver, const Word* in);
Problem bind_buffer_point(const Driver& driver, GLenum target, GLenum generic, GLuint index, const Word* in);

// irregular_paired.cpp
void get_inside_begin(const Driver& driver, Word* out);
void get_conditional_render(const Driver& driver, Word* out);
void get_query(const Driver& driver, GLenum target, GLenum token, Word* out);
Problem set_inside_begin(const Driver& driver, const Word* in);
Problem set_open_list(const Driver& driver, const Word* in);
Problem set_conditional_render(const Driver& driver, const Word* in);
Problem set_query(const Driver& driver, GLenum target, const Word* in);
Problem set_stream_query(const Driver& driver, GLenum target, GLuint stream, const Word* in);
Problem set_debug_depth(const Driver& driver, const Word* in);
Problem set_attribute_depth(const Driver& driver, GLenum token, const Word* in);
Problem set_matrix_depth(const Driver& driver, GLenum mode, GLenum token, const Word* in);
Problem set_render_mode(const Driver& driver, const Word* in);
Problem bind_feedback(const Driver& driver, const Word* in);
Problem set_feedback_active(const Driver& driver, const Word* in);
Problem set_feedback_paused(const Driver& driver, const Word* in);

// irregular_vertices.cpp
void get_attribute_buffer(const Driver& driver, GLuint index, Word* out);
void get_attribute_divisor(const Driver& driver, GLuint index, Word* out);
Problem set_current_attribute(const Driver& driver, GLuint index, const Word* in);
Problem set_attribute_enabled(const Driver& driver, GLuint index, const Word* in);
Problem set_attribute_array(const Driver& driver, GLuint index, const Word* in);
Problem set_attribute_divisor(const Driver& driver, GLuint index, const Word* in);
Problem set_relative_offset(const Driver& driver, GLuint index, const Word* in);
Problem set_attribute_binding(const Driver& driver, GLuint index, const Word* in);
Problem set_vertex_buffer(const Driver& driver, GLuint index, const Word* in);
Problem set_client_state(const Driver& driver, GLenum token, const Word* in);

// irregular_framebuffers.cpp
void get_attachment(const Driver& driver, GLenum point, GLenum token, Word* out);
void get_draw_buffer(const Driver& driver, GLenum token, Word* out);
void get_framebuffer_parameter(const Driver& driver, GLenum token, Word* out);
void get_storage_planes(const Driver& driver, Word* out);
Problem bind_draw_framebuffer(const Driver& driver, const Word* in);
Problem attach(const Driver& driver, GLenum point, const Word* in);
Problem set_draw_buffers(const Driver& driver, const Word* in);
Problem set_framebuffer_parameter(const Driver& driver, GLenum token, const Word* in);

// irregular_objects.cpp
void get_persistence(const Driver& driver, Place place, Word* out);
void get_buffer_parameter(const Driver& driver, Place place, GLenum token, Word* out);
void get_texture_parameter_i(const Driver& driver, Place place, GLenum token, Word* out);
void get_texture_parameter_f(const Driver& driver, Place place, GLenum token, Word* out);
void get_texture_image(const Driver& driver, Place place, GLenum token, Word* out);
Problem set_mapped(const Driver& driver, Place place, const Word* in);
Problem set_texture_parameter_i(const Driver& driver, Place place, GLenum token, const Word* in);
Problem set_texture_parameter_f(const Driver& driver, Place place, GLenum token, const Word* in);

// irregular_legacy.cpp
void get_polygon_stipple(const Driver& driver, Word* out);
void get_material(const Driver& driver, GLenum face, GLenum token, Word* out);
Problem set_material(const Driver& driver, GLenum face, GLenum token, const Word* in);
Problem set_polygon_stipple(const Driver& driver, const Word* in);
Problem set_fog_colour(const Driver& driver, const Word* in);
Problem load_matrix(const Driver& driver, GLenum mode, const Word* in);

// irregular_raster.cpp
Problem set_raster_position(const Driver& driver, const Word* in);
Problem set_raster_coordinates(const Driver& driver, GLuint unit, const Word* in);

inline GLint* integers(Word* words) { return reinterpret_cast<GLint*>(words); }
inline GLfloat* floats(Word* words) { return reinterpret_cast<GLfloat*>(words); }
inline const GLfloat* floats(const Word* words) { return reinterpret_cast<const GLfloat*>(words); }

// The compatibility profile's getters clamp colours unless the framebuffer holds floats.
template <class Get>
void without_clamping(const Driver& driver, Get get) {
  const GLenum clamping =
      driver.has(Id::clamp_fragment_color) ? driver.integer(GL_CLAMP_FRAGMENT_COLOR) : GL_FALSE;
  if (clamping == GL_FALSE) return get();
  // Mesa's glPopAttrib skips the groups that nothing has set. An empty push hides these calls from it.
  const GLuint depth = driver.integer(GL_ATTRIB_STACK_DEPTH);
  const bool hidden = depth != 0 && depth < driver.integer(GL_MAX_ATTRIB_STACK_DEPTH);
  if (hidden) {
    // Mesa notes a write of a current value only when one is next needed, and that must not be hidden too.
    GLboolean edge_flag = GL_FALSE;
    driver.gl.GetBooleanv(GL_EDGE_FLAG, &edge_flag);
    driver.gl.PushAttrib(0);
  }
  driver.gl.ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
  get();
  driver.gl.ClampColor(GL_CLAMP_FRAGMENT_COLOR, clamping);
  if (hidden) driver.gl.PopAttrib();
}

template <class Body>
void with_matrix_mode(const Driver& driver, GLenum mode, Body body) {
  const GLenum previous = driver.integer(GL_MATRIX_MODE);
  if (previous != mode) driver.gl.MatrixMode(mode);
  body();
  if (previous != mode) driver.gl.MatrixMode(previous);
}

// For setters that multiply their values by the modelview matrix. Its stack may be full, so it is not pushed.
template <class Body>
Problem in_eye_space(const Driver& driver, Body body) {
  with_matrix_mode(driver, GL_MODELVIEW, [&] {
    std::array<GLfloat, 16> matrix{};
    driver.gl.GetFloatv(GL_MODELVIEW_MATRIX, matrix.data());
    driver.gl.LoadIdentity();
    body();
    driver.gl.LoadMatrixf(matrix.data());
  });
  return Problem::none;
}

// For the pointer calls, which take their buffer from the array buffer binding.
template <class Body>
Problem through_array_buffer(const Driver& driver, GLuint buffer, const void* pointer, Body body) {
  const bool takes_memory =
      !driver.has(Id::vertex_array_binding) || driver.integer(GL_VERTEX_ARRAY_BINDING) == 0;
  if (buffer == 0 && pointer != nullptr && !takes_memory) return Problem::no_setter;
  const GLuint previous = driver.integer(GL_ARRAY_BUFFER_BINDING);
  if (previous != buffer) driver.gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
  body();
  if (previous != buffer) driver.gl.BindBuffer(GL_ARRAY_BUFFER, previous);
  return Problem::none;
}

}  // namespace glstate::table::irregular
