// Irregular state inside textures and buffers.
#include "irregular.hpp"

namespace glstate::table::irregular {

void get_buffer_parameter(const Driver& driver, Place place, GLenum token, Word* out) {
  if (place.target == 0) return driver.gl.GetNamedBufferParameteriv(place.object, token, integers(out));
  driver.gl.GetBufferParameteriv(place.target, token, integers(out));
}

void get_persistence(const Driver& driver, Place place, Word* out) {
  get_buffer_parameter(driver, place, GL_BUFFER_MAPPED, out);
  if (*out == 0) return;
  get_buffer_parameter(driver, place, GL_BUFFER_ACCESS_FLAGS, out);
  *out = (*out & GL_MAP_PERSISTENT_BIT) != 0 ? 1 : 0;
}

// Whoever made a persistent mapping means to go on using its pointer.
Problem set_mapped(const Driver& driver, Place place, const Word* in) {
  if (*in != 0) return Problem::already_ended;
  const Functions& gl = driver.gl;
  Word persistent = 0;
  if (gl.VERSION_4_4 != 0 || gl.ARB_buffer_storage != 0 || gl.EXT_buffer_storage != 0)
    get_persistence(driver, place, &persistent);
  if (persistent != 0) return Problem::no_setter;
  place.target == 0 ? driver.gl.UnmapNamedBuffer(place.object) : driver.gl.UnmapBuffer(place.target);
  return Problem::none;
}

void get_texture_parameter_i(const Driver& driver, Place place, GLenum token, Word* out) {
  if (place.target == 0) return driver.gl.GetTextureParameteriv(place.object, token, integers(out));
  driver.gl.GetTexParameteriv(place.target, token, integers(out));
}

void get_texture_parameter_f(const Driver& driver, Place place, GLenum token, Word* out) {
  const auto get = [&] {
    if (place.target == 0) return driver.gl.GetTextureParameterfv(place.object, token, floats(out));
    driver.gl.GetTexParameterfv(place.target, token, floats(out));
  };
  token == GL_TEXTURE_BORDER_COLOR ? without_clamping(driver, get) : get();
}

Problem set_texture_parameter_i(const Driver& driver, Place place, GLenum token, const Word* in) {
  const auto value = load<GLint>(in);
  place.target == 0 ? driver.gl.TextureParameteri(place.object, token, value)
                    : driver.gl.TexParameteri(place.target, token, value);
  return Problem::none;
}

Problem set_texture_parameter_f(const Driver& driver, Place place, GLenum token, const Word* in) {
  place.target == 0 ? driver.gl.TextureParameterfv(place.object, token, floats(in))
                    : driver.gl.TexParameterfv(place.target, token, floats(in));
  return Problem::none;
}

void get_texture_image(const Driver& driver, Place place, GLenum token, Word* out) {
  *out = 0;
  if (place.target == 0) return driver.gl.GetTextureLevelParameteriv(place.object, 0, token, integers(out));
  if (place.target == GL_TEXTURE_EXTERNAL_OES) return;
  const GLenum image = place.target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : place.target;
  driver.gl.GetTexLevelParameteriv(image, 0, token, integers(out));
}

}  // namespace glstate::table::irregular
