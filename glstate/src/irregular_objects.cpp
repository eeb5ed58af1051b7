// Irregular state inside framebuffers, textures and buffers.
#include "access.hpp"
#include "irregular.hpp"

namespace glstate::table::irregular {
namespace {

// As the table lays out its rows.
struct Attachment {
  GLenum type;
  GLuint name;
  GLint level;
  GLenum face;
  GLint layer;
  GLuint layered;
};

bool draws_to_window(const Driver& driver) { return bound_object(driver, Owner::framebuffer) == 0; }

Problem attach_texture(const Driver& driver, GLenum point, const Attachment& wanted) {
  const GladGLContext& gl = driver.gl;
  const GLenum framebuffer = driver.draw_target();
  const bool only_2d = driver.es && !driver.has(Id::texture_binding_3d);
  if (wanted.layered == 0 && (wanted.face != GL_NONE || only_2d)) {
    const GLenum target = wanted.face != GL_NONE ? wanted.face : GL_TEXTURE_2D;
    gl.FramebufferTexture2D(framebuffer, point, target, wanted.name, wanted.level);
    return Problem::none;
  }
  Word has_layers = wanted.layer != 0 && wanted.layered == 0 ? 1 : 0;
  if (has_layers == 0) {
    // The texture's target has no getter. Only glFramebufferTexture takes any, and a guess could raise an
    // error.
    if (!driver.has(Id::framebuffer_attachment_layered)) return Problem::no_setter;
    gl.FramebufferTexture(framebuffer, point, wanted.name, wanted.level);
    get_attachment(driver, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED, &has_layers);
  }
  if (has_layers != 0 && wanted.layered == 0) {
    if (gl.FramebufferTextureLayer == nullptr) return Problem::no_setter;
    gl.FramebufferTextureLayer(framebuffer, point, wanted.name, wanted.level, wanted.layer);
  }
  return Problem::none;
}

}  // namespace

// Asking for what an attachment's type does not have is an error.
void get_attachment(const Driver& driver, GLenum point, GLenum token, Word* out) {
  *out = 0;
  if (draws_to_window(driver)) return;
  GLint type = GL_NONE;
  const auto get = driver.gl.GetFramebufferAttachmentParameteriv;
  get(driver.draw_target(), point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &type);
  if (token == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
    *out = static_cast<Word>(type);
  } else if (type == GL_TEXTURE || (type != GL_NONE && token == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)) {
    get(driver.draw_target(), point, token, integers(out));
  }
}

Problem attach(const Driver& driver, GLenum point, const Word* in) {
  if (draws_to_window(driver)) return Problem::unsupported;
  const auto wanted = load<Attachment>(in);
  const bool is_texture = wanted.type == GL_TEXTURE;
  const bool deleted =
      wanted.name != 0 &&
      !exists(driver, is_texture ? ObjectType::texture : ObjectType::renderbuffer, wanted.name);
  if (is_texture && wanted.name != 0 && !deleted) return attach_texture(driver, point, wanted);
  driver.gl.FramebufferRenderbuffer(driver.draw_target(), point, GL_RENDERBUFFER, deleted ? 0 : wanted.name);
  return deleted ? Problem::deleted_name : Problem::none;
}

Problem bind_draw_framebuffer(const Driver& driver, const Word* in) {
  driver.gl.BindFramebuffer(driver.draw_target(), *in);
  return Problem::none;
}

// Only glDrawBuffer takes names that stand for several buffers, such as GL_FRONT.
Problem set_draw_buffers(const Driver& driver, const Word* in) {
  GLsizei count = kSettings[setting_of(Id::draw_buffer0)].row_count;
  while (count > 1 && in[count - 1] == GL_NONE) --count;
  count == 1 && !driver.es ? driver.gl.DrawBuffer(*in) : driver.gl.DrawBuffers(count, in);
  return Problem::none;
}

void get_framebuffer_parameter(const Driver& driver, GLenum token, Word* out) {
  *out = 0;
  if (!draws_to_window(driver))
    driver.gl.GetFramebufferParameteriv(GL_DRAW_FRAMEBUFFER, token, integers(out));
}

Problem set_framebuffer_parameter(const Driver& driver, GLenum token, const Word* in) {
  if (draws_to_window(driver)) return Problem::unsupported;
  driver.gl.FramebufferParameteri(GL_DRAW_FRAMEBUFFER, token, load<GLint>(in));
  return Problem::none;
}

void get_buffer_parameter(const Driver& driver, Place place, GLenum token, Word* out) {
  if (place.target == 0) return driver.gl.GetNamedBufferParameteriv(place.object, token, integers(out));
  driver.gl.GetBufferParameteriv(place.target, token, integers(out));
}

Problem set_mapped(const Driver& driver, Place place, const Word* in) {
  if (*in != 0) return Problem::already_ended;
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
