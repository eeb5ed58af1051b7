// Irregular state of the compatibility profile.
#include "irregular.hpp"

namespace glstate::table::irregular {
namespace {

struct PixelLayout {
  std::array<GLenum, 5> neutral_at_zero;
  GLenum alignment;
  GLenum buffer_target;
  Id buffer;
};

constexpr PixelLayout kPack = {
    {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_PACK_LSB_FIRST, GL_PACK_SWAP_BYTES},
    GL_PACK_ALIGNMENT,
    GL_PIXEL_PACK_BUFFER,
    Id::pixel_pack_buffer_binding};
constexpr PixelLayout kUnpack = {{GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                  GL_UNPACK_LSB_FIRST, GL_UNPACK_SWAP_BYTES},
                                 GL_UNPACK_ALIGNMENT,
                                 GL_PIXEL_UNPACK_BUFFER,
                                 Id::pixel_unpack_buffer_binding};

// The stipple calls obey the pixel layout, which could take them far past 128 bytes.
template <class Body>
void tightly_packed(const Driver& driver, const PixelLayout& layout, Body body) {
  const GLuint buffer = driver.has(layout.buffer) ? driver.integer(row_of(layout.buffer).token_value) : 0;
  const GLuint alignment = driver.integer(layout.alignment);
  std::array<GLuint, 5> saved{};
  std::transform(layout.neutral_at_zero.begin(), layout.neutral_at_zero.end(), saved.begin(),
                 [&](GLenum each) { return driver.integer(each); });
  const auto switch_to = [&](bool programs) {
    for (std::size_t i = 0; i < saved.size(); ++i) {
      if (saved[i] != 0)
        driver.gl.PixelStorei(layout.neutral_at_zero[i], programs ? static_cast<GLint>(saved[i]) : 0);
    }
    if (alignment > 4) driver.gl.PixelStorei(layout.alignment, programs ? static_cast<GLint>(alignment) : 4);
    if (buffer != 0) driver.gl.BindBuffer(layout.buffer_target, programs ? buffer : 0);
  };
  // A buffer that was deleted while it stayed bound could not be bound again by its name.
  const bool pushes = buffer != 0 && driver.integer(GL_CLIENT_ATTRIB_STACK_DEPTH) <
                                         driver.integer(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH);
  if (pushes) driver.gl.PushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
  switch_to(false);
  body();
  pushes ? driver.gl.PopClientAttrib() : switch_to(true);
}

bool tracks_current_colour(const Driver& driver, GLenum face, GLenum token) {
  if (token == GL_SHININESS || driver.gl.IsEnabled(GL_COLOR_MATERIAL) == GL_FALSE) return false;
  const GLenum faces = driver.integer(GL_COLOR_MATERIAL_FACE);
  const GLenum tracked = driver.integer(GL_COLOR_MATERIAL_PARAMETER);
  return (faces == face || faces == GL_FRONT_AND_BACK) &&
         (tracked == token ||
          (tracked == GL_AMBIENT_AND_DIFFUSE && (token == GL_AMBIENT || token == GL_DIFFUSE)));
}

}  // namespace

// A tracked material is the current colour. Mesa gives the last glMaterial instead, until the colour next
// changes, if that call came right before tracking was enabled.
void get_material(const Driver& driver, GLenum face, GLenum token, Word* out) {
  if (tracks_current_colour(driver, face, token)) return driver.gl.GetFloatv(GL_CURRENT_COLOR, floats(out));
  driver.gl.GetMaterialfv(face, token, floats(out));
}

// GL ignores a write to a tracked material.
Problem set_material(const Driver& driver, GLenum face, GLenum token, const Word* in) {
  if (tracks_current_colour(driver, face, token)) {
    std::array<Word, 4> colour{};
    driver.gl.GetFloatv(GL_CURRENT_COLOR, floats(colour.data()));
    return same_words(colour.data(), in, colour.size()) ? Problem::none : Problem::no_setter;
  }
  driver.gl.Materialfv(face, token, floats(in));
  return Problem::none;
}

void get_polygon_stipple(const Driver& driver, Word* out) {
  tightly_packed(driver, kPack, [&] { driver.gl.GetPolygonStipple(reinterpret_cast<GLubyte*>(out)); });
}

Problem set_polygon_stipple(const Driver& driver, const Word* in) {
  tightly_packed(driver, kUnpack, [&] { driver.gl.PolygonStipple(reinterpret_cast<const GLubyte*>(in)); });
  return Problem::none;
}

// Mesa ignores a colour that equals the old one clamped, so another goes first.
Problem set_fog_colour(const Driver& driver, const Word* in) {
  const std::array<GLfloat, 4> other = {load<GLfloat>(in) == 0.5F ? 0.25F : 0.5F};
  driver.gl.Fogfv(GL_FOG_COLOR, other.data());
  driver.gl.Fogfv(GL_FOG_COLOR, floats(in));
  return Problem::none;
}

Problem load_matrix(const Driver& driver, GLenum mode, const Word* in) {
  with_matrix_mode(driver, mode, [&] { driver.gl.LoadMatrixf(floats(in)); });
  return Problem::none;
}

}  // namespace glstate::table::irregular
