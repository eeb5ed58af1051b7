// Irregular state inside framebuffers.
#include <optional>

#include "irregular.hpp"
#include "trials.hpp"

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
  GLsizei views;
  GLint first_view;
  GLsizei samples;
};

bool draws_to_window(const Driver& driver) { return bound_object(driver, Owner::framebuffer) == 0; }

// Active pixel local storage takes the last colour attachments and draw buffers for its planes.
bool is_reserved(const Driver& driver, GLuint index) {
  const GLuint planes = driver.storage_planes();
  // The combined limit is the token before that of the active planes, in every release.
  return planes != 0 && index + planes >= driver.integer(driver.storage_planes_token - 1);
}

Word attachment_part(const Driver& driver, GLenum point, GLenum token) {
  Word value = 0;
  driver.gl.GetFramebufferAttachmentParameteriv(driver.draw_target(), point, token, integers(&value));
  return value;
}

Word views_of(const Driver& driver, GLenum point) {
  if (!driver.has(Id::framebuffer_attachment_texture_num_views_ovr)) return 0;
  const Word views = attachment_part(driver, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR);
  // ANGLE gives every texture one view, where the extension says none.
  const bool is_plain =
      driver.angle && views == 1 &&
      attachment_part(driver, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_BASE_VIEW_INDEX_OVR) == 0;
  return is_plain ? 0 : views;
}

Word texture_part(const Driver& driver, GLenum point, GLenum token) {
  if (token == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR) return views_of(driver, point);
  if (token == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT &&
      driver.gl.EXT_multisampled_render_to_texture == 0)
    token = GL_TEXTURE_SAMPLES_IMG;
  const Word value = attachment_part(driver, point, token);
  // Drivers repeat the first view as the layer.
  return token == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER && value != 0 && views_of(driver, point) != 0
             ? 0
             : value;
}

Problem attach_views(const Driver& driver, GLenum point, const Attachment& wanted) {
  const Functions& gl = driver.gl;
  if (wanted.samples == 0) {
    gl.FramebufferTextureMultiviewOVR(driver.draw_target(), point, wanted.name, wanted.level,
                                      wanted.first_view, wanted.views);
    return Problem::none;
  }
  if (gl.FramebufferTextureMultisampleMultiviewOVR == nullptr) return Problem::no_setter;
  gl.FramebufferTextureMultisampleMultiviewOVR(driver.draw_target(), point, wanted.name, wanted.level,
                                               wanted.samples, wanted.first_view, wanted.views);
  return Problem::none;
}

Problem attach_as(const Driver& driver, GLenum point, const Attachment& wanted, GLenum target) {
  const Functions& gl = driver.gl;
  const GLenum framebuffer = driver.draw_target();
  if (wanted.samples != 0) {
    gl.FramebufferTexture2DMultisampleEXT(framebuffer, point, target, wanted.name, wanted.level,
                                          wanted.samples);
  } else if (target == GL_TEXTURE_1D) {
    gl.FramebufferTexture1D(framebuffer, point, target, wanted.name, wanted.level);
  } else if (target != GL_TEXTURE_3D) {
    gl.FramebufferTexture2D(framebuffer, point, target, wanted.name, wanted.level);
  } else if (gl.FramebufferTextureLayer != nullptr) {
    gl.FramebufferTextureLayer(framebuffer, point, wanted.name, wanted.level, wanted.layer);
  } else if (gl.FramebufferTexture3D != nullptr && driver.has(Id::framebuffer_attachment_texture_layer)) {
    gl.FramebufferTexture3D(framebuffer, point, target, wanted.name, wanted.level, wanted.layer);
  } else {
    return Problem::no_setter;
  }
  return Problem::none;
}

// A binding that shows a texture's target, and what attach_as takes for it. GL_TEXTURE_3D stands for layers.
struct Kind {
  Id binding;
  GLenum target;
};

constexpr std::array<Kind, 9> kKinds = {{
    {Id::texture_binding_2d, GL_TEXTURE_2D},
    {Id::texture_binding_2d_array, GL_TEXTURE_3D},
    {Id::texture_binding_3d, GL_TEXTURE_3D},
    {Id::texture_binding_2d_multisample, GL_TEXTURE_2D_MULTISAMPLE},
    {Id::texture_binding_rectangle, GL_TEXTURE_RECTANGLE},
    {Id::texture_binding_1d, GL_TEXTURE_1D},
    {Id::texture_binding_1d_array, GL_TEXTURE_3D},
    {Id::texture_binding_2d_multisample_array, GL_TEXTURE_3D},
    {Id::texture_binding_cube_map_array, GL_TEXTURE_3D},
}};

// A texture's target has no getter, but may show in how it is attached now, or in where it is bound.
std::optional<GLenum> evident_target(const Driver& driver, GLenum point, GLuint texture) {
  const auto now = [&](Id id) {
    Word value = 0;
    if (driver.has(id)) get_attachment(driver, point, row_of(id).token_value, &value);
    return value;
  };
  if (now(Id::framebuffer_attachment_object_name) == texture) {
    if (now(Id::framebuffer_attachment_texture_layer) != 0 ||
        now(Id::framebuffer_attachment_texture_num_views_ovr) != 0)
      return GL_TEXTURE_3D;
    if (now(Id::framebuffer_attachment_texture_samples_ext) != 0) return GL_TEXTURE_2D;
  }
  const auto exists = [&](const Kind& kind) { return driver.has(kind.binding); };
  if (std::count_if(kKinds.begin(), kKinds.end(), exists) == 1) return GL_TEXTURE_2D;
  Units units(driver);
  for (GLuint unit = 0; unit < driver.placements[setting_of(Id::texture_binding_2d)].end; ++unit) {
    units.select(Spread::active_unit, unit);
    for (const Kind& kind : kKinds) {
      if (exists(kind) && driver.integer(row_of(kind.binding).token_value) == texture) return kind.target;
    }
  }
  return std::nullopt;
}

// A wrong target is rejected and changes nothing, except in a context that checks for no errors.
Problem attach_by_trial(const Driver& driver, GLenum point, const Attachment& wanted) {
  if (driver.trials != Trials::free) return Problem::no_setter;
  const Silence silence(driver);
  ErrorsSetAside errors(driver);
  driver.gl.IsEnabled(GL_NONE);
  if (!errors.rejected()) return Problem::no_setter;
  for (const Kind& kind : kKinds) {
    if (driver.has(kind.binding) && attach_as(driver, point, wanted, kind.target) == Problem::none &&
        !errors.rejected())
      return Problem::none;
  }
  return Problem::no_setter;
}

Problem attach_texture(const Driver& driver, GLenum point, const Attachment& wanted) {
  if (wanted.views != 0) return attach_views(driver, point, wanted);
  if (wanted.layered == 0) {
    if (wanted.face != GL_NONE) return attach_as(driver, point, wanted, wanted.face);
    if (wanted.samples != 0) return attach_as(driver, point, wanted, GL_TEXTURE_2D);
    if (wanted.layer != 0) return attach_as(driver, point, wanted, GL_TEXTURE_3D);
  }
  if (!driver.has(Id::framebuffer_attachment_layered)) {
    const std::optional<GLenum> target = evident_target(driver, point, wanted.name);
    return target ? attach_as(driver, point, wanted, *target) : attach_by_trial(driver, point, wanted);
  }
  // This call takes any target, and then shows whether the texture has layers.
  driver.gl.FramebufferTexture(driver.draw_target(), point, wanted.name, wanted.level);
  const bool is_one_layer =
      wanted.layered == 0 && attachment_part(driver, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED) != 0;
  return is_one_layer ? attach_as(driver, point, wanted, GL_TEXTURE_3D) : Problem::none;
}

}  // namespace

// Asking for what an attachment's type does not have is an error.
void get_attachment(const Driver& driver, GLenum point, GLenum token, Word* out) {
  *out = 0;
  const bool is_colour = point >= GL_COLOR_ATTACHMENT0 && point <= GL_COLOR_ATTACHMENT31;
  if (draws_to_window(driver) || (is_colour && is_reserved(driver, point - GL_COLOR_ATTACHMENT0))) return;
  const Word type = attachment_part(driver, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
  if (token == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) {
    *out = type;
  } else if (type == GL_TEXTURE) {
    *out = texture_part(driver, point, token);
  } else if (type != GL_NONE && token == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) {
    *out = attachment_part(driver, point, token);
  }
}

void get_draw_buffer(const Driver& driver, GLenum token, Word* out) {
  driver.gl.GetIntegerv(token, integers(out));
  if (*out != GL_NONE && is_reserved(driver, token - GL_DRAW_BUFFER0)) *out = GL_NONE;
}

void get_storage_planes(const Driver& driver, Word* out) { *out = driver.storage_planes(); }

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
    driver.gl.GetFramebufferParameteriv(driver.draw_target(), token, integers(out));
}

Problem set_framebuffer_parameter(const Driver& driver, GLenum token, const Word* in) {
  if (draws_to_window(driver)) return Problem::unsupported;
  driver.gl.FramebufferParameteri(driver.draw_target(), token, load<GLint>(in));
  return Problem::none;
}

}  // namespace glstate::table::irregular
