// Irregular state of the programmable pipeline.
#include <cmath>

#include "access.hpp"
#include "irregular.hpp"

namespace glstate::table::irregular {
namespace {

// ES has no getter for doubles.
template <std::size_t count, class GetFloats>
void widen(Word* out, GetFloats get) {
  std::array<GLfloat, count> narrow{};
  get(narrow.data());
  std::array<GLdouble, count> wide{};
  std::copy(narrow.begin(), narrow.end(), wide.begin());
  std::memcpy(out, wide.data(), sizeof wide);
}

template <std::size_t count>
void get_doubles(const Driver& driver, GLenum token, Word* out) {
  if (!driver.es) return driver.gl.GetDoublev(token, reinterpret_cast<GLdouble*>(out));
  widen<count>(out, [&](GLfloat* values) { driver.gl.GetFloatv(token, values); });
}

GLfloat real(const Driver& driver, GLenum token) {
  GLfloat value = 0;
  driver.gl.GetFloatv(token, &value);
  return value;
}

// Only the setters of NV_depth_buffer_float take depths outside 0 to 1.
bool needs_unclamped(const Driver& driver, const Word* in, std::size_t count) {
  if (driver.gl.NV_depth_buffer_float == 0) return false;
  const auto outside = [](GLdouble depth) { return depth < 0 || depth > 1; };
  return outside(load<GLdouble>(in)) || outside(load<GLdouble>(in + (2 * (count - 1))));
}

// A program stays in use when linking it again fails, but cannot be chosen anew.
bool is_linked(const Driver& driver, GLuint program) {
  GLint linked = GL_FALSE;
  driver.gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
  return linked != GL_FALSE;
}

}  // namespace

void get_unclamped(const Driver& driver, GLenum token, Word* out) {
  without_clamping(driver, [&] { driver.gl.GetFloatv(token, floats(out)); });
}

void get_environment_colour(const Driver& driver, Word* out) {
  without_clamping(driver, [&] { driver.gl.GetTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, floats(out)); });
}

void get_depth(const Driver& driver, GLenum token, Word* out) { get_doubles<1>(driver, token, out); }

void get_depth_range(const Driver& driver, GLenum token, Word* out) { get_doubles<2>(driver, token, out); }

void get_depth_range_at(const Driver& driver, GLenum token, GLuint index, Word* out) {
  if (!driver.es) return driver.gl.GetDoublei_v(token, index, reinterpret_cast<GLdouble*>(out));
  widen<2>(out, [&](GLfloat* values) { driver.gl.GetFloati_v(token, index, values); });
}

Problem set_clear_depth(const Driver& driver, const Word* in) {
  const auto depth = load<GLdouble>(in);
  if (driver.es) {
    driver.gl.ClearDepthf(static_cast<GLfloat>(depth));
  } else {
    (needs_unclamped(driver, in, 1) ? driver.gl.ClearDepthdNV : driver.gl.ClearDepth)(depth);
  }
  return Problem::none;
}

Problem set_depth_range(const Driver& driver, const Word* in) {
  const auto [from, to] = load<std::array<GLdouble, 2>>(in);
  if (driver.es) {
    driver.gl.DepthRangef(static_cast<GLfloat>(from), static_cast<GLfloat>(to));
  } else {
    (needs_unclamped(driver, in, 2) ? driver.gl.DepthRangedNV : driver.gl.DepthRange)(from, to);
  }
  return Problem::none;
}

Problem set_depth_range_at(const Driver& driver, GLuint index, const Word* in) {
  const auto [from, to] = load<std::array<GLdouble, 2>>(in);
  if (driver.es) {
    driver.gl.DepthRangeIndexedfOES(index, static_cast<GLfloat>(from), static_cast<GLfloat>(to));
    return Problem::none;
  }
  const auto set =
      needs_unclamped(driver, in, 2) ? driver.gl.DepthRangeIndexeddNV : driver.gl.DepthRangeIndexed;
  if (set == nullptr) return Problem::no_setter;
  set(index, from, to);
  return Problem::none;
}

// Buffer ranges are older than the 64-bit getter.
void get_size(const Driver& driver, GLenum token, GLuint index, Word* out) {
  if (driver.version >= (driver.es ? 30 : 32))
    return driver.gl.GetInteger64i_v(token, index, reinterpret_cast<GLint64*>(out));
  out[1] = 0;
  driver.gl.GetIntegeri_v(token, index, integers(out));
}

// The getter clamps a mask of all ones to the largest GLint.
void get_stencil_mask(const Driver& driver, GLenum token, Word* out) {
  const GLuint mask = driver.integer(token);
  GLint64 exact = mask == INT32_MAX ? UINT32_MAX : mask;
  if (mask == INT32_MAX && driver.gl.GetInteger64v != nullptr) driver.gl.GetInteger64v(token, &exact);
  *out = static_cast<Word>(exact);
}

// The getter clamps the reference to the stencil bits, so the window is asked where a framebuffer has none.
// ANGLE does not clamp it.
void get_stencil_reference(const Driver& driver, GLenum token, Word* out) {
  *out = driver.integer(token);
  if (*out != 0 || driver.angle || bound_object(driver, Owner::framebuffer) == 0) return;
  Word attached = GL_NONE;
  get_attachment(driver, GL_STENCIL_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &attached);
  if (attached != GL_NONE) return;
  const ObjectScope window(driver, Owner::framebuffer, 0);
  if (window.problem() == Problem::none) *out = driver.integer(token);
}

// Core drivers differ on whether they give one value or two.
void get_polygon_mode(const Driver& driver, GLenum token, Word* out) {
  out[1] = 0;
  driver.gl.GetIntegerv(token, integers(out));
  if (out[1] == 0) out[1] = out[0];
}

Problem set_polygon_mode(const Driver& driver, const Word* in) {
  if (in[0] != in[1] && !driver.compatibility) return Problem::no_setter;
  driver.gl.PolygonMode(GL_FRONT_AND_BACK, in[0]);
  if (in[0] != in[1]) driver.gl.PolygonMode(GL_BACK, in[1]);
  return Problem::none;
}

// glPolygonOffset would zero the clamp.
Problem set_polygon_offset(const Driver& driver, const Word* in) {
  const GLfloat clamp = driver.has(Id::polygon_offset_clamp) ? real(driver, GL_POLYGON_OFFSET_CLAMP) : 0;
  const auto factor = load<GLfloat>(in);
  const auto units = load<GLfloat>(in + 1);
  clamp == 0 ? driver.gl.PolygonOffset(factor, units) : driver.gl.PolygonOffsetClamp(factor, units, clamp);
  return Problem::none;
}

Problem set_polygon_offset_clamp(const Driver& driver, const Word* in) {
  driver.gl.PolygonOffsetClamp(real(driver, GL_POLYGON_OFFSET_FACTOR), real(driver, GL_POLYGON_OFFSET_UNITS),
                               load<GLfloat>(in));
  return Problem::none;
}

// glViewport takes whole numbers only.
Problem set_viewport(const Driver& driver, const Word* in) {
  const auto box = load<std::array<GLfloat, 4>>(in);
  const GLuint count = driver.placements[setting_of(Id::viewport)].end;
  if (count > 1 && holds_for_any(box, [](GLfloat each) { return each != std::trunc(each); })) {
    for (GLuint index = 0; index < count; ++index) driver.gl.ViewportIndexedfv(index, box.data());
  } else {
    const auto whole = [&](std::size_t at) { return static_cast<GLint>(std::lround(box[at])); };
    driver.gl.Viewport(whole(0), whole(1), whole(2), whole(3));
  }
  return Problem::none;
}

Problem use_program(const Driver& driver, const Word* in) {
  if (is_capturing(driver)) return Problem::blocked;
  if (*in != 0 && !is_linked(driver, *in)) return Problem::no_setter;
  driver.gl.UseProgram(*in);
  return Problem::none;
}

// Deleting the bound pipeline unbinds it.
void get_pipeline(const Driver& driver, GLenum token, Word* out) {
  if (!driver.hides_pipeline) return driver.gl.GetIntegerv(token, integers(out));
  *out = exists(driver, ObjectType::program_pipeline, *driver.hooked.pipeline) ? *driver.hooked.pipeline : 0;
}

Problem bind_pipeline(const Driver& driver, const Word* in) {
  if (is_capturing(driver)) return Problem::blocked;
  const auto bound = [&] {
    if (driver.hooked.pipeline != nullptr) *driver.hooked.pipeline = *in;
    return Problem::none;
  };
  driver.gl.BindProgramPipeline(*in);
  const GLuint program = driver.integer(GL_CURRENT_PROGRAM);
  if (program == 0 || (!driver.hides_pipeline && driver.integer(GL_PROGRAM_PIPELINE_BINDING) == *in))
    return bound();

  // Mesa ignores a bind of 0 while a program is in use. That program must survive being set aside.
  GLint deleted = GL_FALSE;
  driver.gl.GetProgramiv(program, GL_DELETE_STATUS, &deleted);
  if (deleted != GL_FALSE || !is_linked(driver, program)) return Problem::no_setter;
  driver.gl.UseProgram(0);
  driver.gl.BindProgramPipeline(*in);
  driver.gl.UseProgram(program);
  return bound();
}

// Binding to a point also sets the generic binding.
Problem bind_buffer_point(const Driver& driver, GLenum target, GLenum generic, GLuint index, const Word* in) {
  if (target == GL_TRANSFORM_FEEDBACK_BUFFER && driver.has(Id::transform_feedback_active) &&
      driver.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0) {
    return Problem::blocked;
  }
  struct Point {
    GLuint buffer;
    alignas(8) GLint64 start;
    GLint64 size;
  };
  const auto point = load<Point>(in);
  const GLuint previous = driver.integer(generic);
  if (point.size == 0) {
    driver.gl.BindBufferBase(target, index, point.buffer);
  } else {
    driver.gl.BindBufferRange(target, index, point.buffer, static_cast<GLintptr>(point.start),
                              static_cast<GLsizeiptr>(point.size));
  }
  if (previous != point.buffer) driver.gl.BindBuffer(target, previous);
  return Problem::none;
}

}  // namespace glstate::table::irregular
