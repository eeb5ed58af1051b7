// Vertex attributes. An attribute and the binding point of the same number are two views of one state.
#include <cmath>

#include "irregular.hpp"

namespace glstate::table::irregular {
namespace {

// As the table lays out its rows.
struct AttributeArray {
  GLint size;
  GLenum type;
  GLuint normalized;
  GLuint integer;
  GLuint is_long;
  GLsizei stride;
  GLuint buffer;
  alignas(8) const void* pointer;
};

struct VertexBuffer {
  GLuint buffer;
  alignas(8) GLint64 offset;
  GLsizei stride;
};

template <class Rows>
Rows read(const Driver& driver, Id id, GLuint index) {
  alignas(8) std::array<Word, kMostWords> words{};
  if (driver.has(id)) driver.placements[setting_of(id)].read(driver, {index}, words.data());
  return load<Rows>(words.data());
}

bool has_binding_point(const Driver& driver, Id id, GLuint index) {
  return driver.has(id) && index < driver.placements[setting_of(id)].end;
}

// ES refuses the calls that set formats and buffers apart on vertex array 0.
bool can_set_apart(const Driver& driver) {
  return driver.has(Id::vertex_attrib_binding) &&
         (!driver.es || driver.integer(GL_VERTEX_ARRAY_BINDING) != 0);
}

// Reads the attribute's own binding point, so that moving it to another one is a single change.
void get_through_binding(const Driver& driver, Id binding, GLenum token, GLuint index, Word* out) {
  if (has_binding_point(driver, binding, index)) {
    driver.gl.GetIntegeri_v(row_of(binding).token_value, index, integers(out));
    return;
  }
  // Before GL 4.4 a binding point's buffer shows only through an attribute that uses it.
  const Word point = has_binding_point(driver, Id::vertex_binding_offset, index)
                         ? read<Word>(driver, Id::vertex_attrib_binding, index)
                         : index;
  if (point != index) driver.gl.VertexAttribBinding(index, index);
  driver.gl.GetVertexAttribiv(index, token, integers(out));
  if (point != index) driver.gl.VertexAttribBinding(index, point);
}

}  // namespace

void get_attribute_buffer(const Driver& driver, GLuint index, Word* out) {
  get_through_binding(driver, Id::vertex_binding_buffer, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, index, out);
}

void get_attribute_divisor(const Driver& driver, GLuint index, Word* out) {
  get_through_binding(driver, Id::vertex_binding_divisor, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, index, out);
}

// The type has no getter, but integers of ordinary size read as subnormal numbers or NaNs.
Problem set_current_attribute(const Driver& driver, GLuint index, const Word* in) {
  const auto looks_whole = [](GLfloat each) {
    return std::isnan(each) || std::fpclassify(each) == FP_SUBNORMAL;
  };
  if (driver.gl.VertexAttribI4uiv != nullptr &&
      holds_for_any(load<std::array<GLfloat, 4>>(in), looks_whole)) {
    driver.gl.VertexAttribI4uiv(index, in);
  } else {
    driver.gl.VertexAttrib4fv(index, floats(in));
  }
  return Problem::none;
}

Problem set_attribute_enabled(const Driver& driver, GLuint index, const Word* in) {
  (*in != 0 ? driver.gl.EnableVertexAttribArray : driver.gl.DisableVertexAttribArray)(index);
  return Problem::none;
}

Problem set_attribute_array(const Driver& driver, GLuint index, const Word* in) {
  const auto array = load<AttributeArray>(in);
  const bool apart = can_set_apart(driver);
  const Word binding = apart ? read<Word>(driver, Id::vertex_attrib_binding, index) : index;
  const Word relative_offset = apart ? read<Word>(driver, Id::vertex_attrib_relative_offset, index) : 0;
  const Problem problem = through_array_buffer(driver, array.buffer, array.pointer, [&] {
    if (array.is_long != 0) {
      driver.gl.VertexAttribLPointer(index, array.size, array.type, array.stride, array.pointer);
    } else if (array.integer != 0) {
      driver.gl.VertexAttribIPointer(index, array.size, array.type, array.stride, array.pointer);
    } else {
      driver.gl.VertexAttribPointer(index, array.size, array.type, array.normalized != 0 ? GL_TRUE : GL_FALSE,
                                    array.stride, array.pointer);
    }
  });
  if (binding != index) set_attribute_binding(driver, index, &binding);
  if (relative_offset != 0) set_relative_offset(driver, index, &relative_offset);
  return problem;
}

// glVertexAttribDivisor would move the attribute to its own binding point.
Problem set_attribute_divisor(const Driver& driver, GLuint index, const Word* in) {
  (can_set_apart(driver) ? driver.gl.VertexBindingDivisor : driver.gl.VertexAttribDivisor)(index, *in);
  return Problem::none;
}

Problem set_relative_offset(const Driver& driver, GLuint index, const Word* in) {
  if (!can_set_apart(driver)) return Problem::no_setter;
  const auto array = read<AttributeArray>(driver, Id::vertex_attrib_array_size, index);
  if (array.is_long != 0) {
    driver.gl.VertexAttribLFormat(index, array.size, array.type, *in);
  } else if (array.integer != 0) {
    driver.gl.VertexAttribIFormat(index, array.size, array.type, *in);
  } else {
    driver.gl.VertexAttribFormat(index, array.size, array.type, array.normalized != 0 ? GL_TRUE : GL_FALSE,
                                 *in);
  }
  return Problem::none;
}

Problem set_attribute_binding(const Driver& driver, GLuint index, const Word* in) {
  if (!can_set_apart(driver)) return Problem::no_setter;
  driver.gl.VertexAttribBinding(index, *in);
  return Problem::none;
}

Problem set_vertex_buffer(const Driver& driver, GLuint index, const Word* in) {
  if (!can_set_apart(driver)) return Problem::no_setter;
  auto wanted = load<VertexBuffer>(in);
  if (!driver.has(Id::vertex_binding_buffer)) get_attribute_buffer(driver, index, &wanted.buffer);
  driver.gl.BindVertexBuffer(index, wanted.buffer, static_cast<GLintptr>(wanted.offset), wanted.stride);
  return Problem::none;
}

Problem set_client_state(const Driver& driver, GLenum token, const Word* in) {
  (*in != 0 ? driver.gl.EnableClientState : driver.gl.DisableClientState)(token);
  return Problem::none;
}

}  // namespace glstate::table::irregular
