#include "analyses/proof/trial/target.hpp"

#include <optional>

#include "access.hpp"
#include "analyses/proof/trial/unprovable.hpp"

namespace glstatewatch::proof {
namespace {

using Bits = std::array<GLint, 4>;

struct Size {
  GLint width = 0;
  GLint height = 0;
};

// The formats of one, two, three and four channels that are equally wide.
struct Family {
  GLenum type;
  GLint bits;
  std::array<GLenum, 4> formats;
};

constexpr Family kFamilies[]{{GL_UNSIGNED_NORMALIZED, 4, {0, 0, 0, GL_RGBA4}},
                             {GL_UNSIGNED_NORMALIZED, 8, {GL_R8, GL_RG8, GL_RGB8, GL_RGBA8}},
                             {GL_UNSIGNED_NORMALIZED, 10, {0, 0, GL_RGB10, 0}},
                             {GL_UNSIGNED_NORMALIZED, 16, {GL_R16, GL_RG16, GL_RGB16, GL_RGBA16}},
                             {GL_FLOAT, 16, {GL_R16F, GL_RG16F, GL_RGB16F, GL_RGBA16F}},
                             {GL_FLOAT, 32, {GL_R32F, GL_RG32F, GL_RGB32F, GL_RGBA32F}},
                             {GL_INT, 8, {GL_R8I, GL_RG8I, GL_RGB8I, GL_RGBA8I}},
                             {GL_INT, 16, {GL_R16I, GL_RG16I, GL_RGB16I, GL_RGBA16I}},
                             {GL_INT, 32, {GL_R32I, GL_RG32I, GL_RGB32I, GL_RGBA32I}},
                             {GL_UNSIGNED_INT, 8, {GL_R8UI, GL_RG8UI, GL_RGB8UI, GL_RGBA8UI}},
                             {GL_UNSIGNED_INT, 16, {GL_R16UI, GL_RG16UI, GL_RGB16UI, GL_RGBA16UI}},
                             {GL_UNSIGNED_INT, 32, {GL_R32UI, GL_RG32UI, GL_RGB32UI, GL_RGBA32UI}}};

GLenum colour_storage(GLenum type, const Bits& bits, bool srgb) {
  if (srgb) return bits[3] != 0 ? GL_SRGB8_ALPHA8 : GL_SRGB8;
  if (bits == Bits{5, 6, 5, 0}) return GL_RGB565;
  if (bits == Bits{5, 5, 5, 1}) return GL_RGB5_A1;
  if (bits == Bits{11, 11, 10, 0}) return GL_R11F_G11F_B10F;
  if (bits == Bits{10, 10, 10, 2}) return type == GL_UNSIGNED_INT ? GL_RGB10_A2UI : GL_RGB10_A2;
  const auto channels = static_cast<std::size_t>(std::ranges::count(bits, bits[0]));
  Bits alike{};
  std::fill_n(alike.begin(), channels, bits[0]);
  for (const Family& family : kFamilies) {
    if (bits == alike && family.type == type && family.bits == bits[0]) return family.formats[channels - 1];
  }
  return 0;
}

// One attachment of the draw framebuffer.
struct Attached {
  [[nodiscard]] GLint get(GLenum token) const {
    GLint value = 0;
    driver.gl.GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, point, token, &value);
    return value;
  }

  [[nodiscard]] std::array<GLint, 5> image() const {
    const GLint type = get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_RENDERBUFFER) return {type, get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)};
    if (type != GL_TEXTURE) return {type, type == GL_NONE ? 0 : static_cast<GLint>(point)};
    if ((driver.has(Id::framebuffer_attachment_layered) && get(GL_FRAMEBUFFER_ATTACHMENT_LAYERED) != 0) ||
        (driver.has(Id::framebuffer_attachment_texture_num_views_ovr) &&
         get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR) > 1))
      throw Unprovable("the target has several layers");
    return {type, get(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME), get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
            get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE),
            get(GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)};
  }

  const table::Driver& driver;
  GLenum point;
};

void add_colour(std::vector<Plane>& planes, const Attached& attached, GLenum point, GLenum buffer) {
  Plane plane{.point = point, .buffer = buffer, .image = attached.image()};
  if (plane.image[0] == GL_NONE) return;
  const GLenum type = attached.get(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
  const Bits bits{
      attached.get(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE), attached.get(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE),
      attached.get(GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE), attached.get(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE)};
  plane.storage =
      colour_storage(type, bits, attached.get(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB);
  if (attached.driver.es && plane.storage == GL_SRGB8) plane.storage = 0;
  if (type == GL_INT || type == GL_UNSIGNED_INT) {
    plane.format = GL_RGBA_INTEGER;
    plane.type = type;
  } else if (type == GL_FLOAT) {
    plane.type = GL_FLOAT;
  } else if (bits[0] > 8) {
    plane.type = bits[0] == 10 ? GL_UNSIGNED_INT_2_10_10_10_REV : GL_UNSIGNED_SHORT;
  }
  plane.pixel_bytes = plane.type == type ? 16 : plane.type == GL_UNSIGNED_SHORT ? 8 : 4;
  planes.push_back(plane);
}

void add_depth_and_stencil(std::vector<Plane>& planes, const Attached& depth, const Attached& stencil) {
  Plane first{GL_DEPTH_ATTACHMENT, GL_NONE, GL_DEPTH_BUFFER_BIT, 0, GL_DEPTH_COMPONENT,
              GL_UNSIGNED_INT,     4,       depth.image()};
  Plane second{GL_STENCIL_ATTACHMENT, GL_NONE, GL_STENCIL_BUFFER_BIT, 0, GL_STENCIL_INDEX,
               GL_UNSIGNED_BYTE,      1,       stencil.image()};
  const bool has_depth = first.image[0] != GL_NONE && depth.get(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) != 0;
  const bool has_stencil =
      second.image[0] != GL_NONE && stencil.get(GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) != 0;
  if (!has_depth && !has_stencil) return;
  // A blit wants the same format, even where only one half of it is attached.
  const GLint bits = (has_depth ? depth : stencil).get(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
  const bool packed = has_stencil || depth.get(GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) != 0;
  if (has_depth && depth.get(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) first.type = GL_FLOAT;
  if (packed) {
    first.storage = bits == 0 ? GL_STENCIL_INDEX8 : bits == 32 ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8;
  } else if (bits == 32) {
    first.storage = first.type == GL_FLOAT ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT32;
  } else {
    first.storage = bits == 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT24;
  }
  second.storage = first.storage;
  if (has_depth) planes.push_back(first);
  if (has_stencil) planes.push_back(second);
}

void add_window(std::vector<Plane>& planes, const table::Driver& driver) {
  GLenum buffer = GL_BACK;
  if (!driver.es) {
    const GLenum drawn = driver.integer(GL_DRAW_BUFFER0);
    const bool front = drawn == GL_FRONT || drawn == GL_FRONT_LEFT || driver.integer(GL_DOUBLEBUFFER) == 0;
    if (driver.integer(GL_STEREO) != 0) throw Unprovable("the window is in stereo");
    buffer = front ? GL_FRONT_LEFT : GL_BACK_LEFT;
  }
  add_colour(planes, {driver, buffer}, GL_COLOR_ATTACHMENT0, buffer);
  add_depth_and_stencil(planes, {driver, GL_DEPTH}, {driver, GL_STENCIL});
}

// GL has no getter for a window's size, but drivers leave alone the memory for pixels outside it. One that
// does not seems to have a window too large to copy.
Size size_by_reading(const table::Driver& driver, GLuint framebuffer, const Plane& plane) {
  const ReadFrom source(driver, framebuffer, plane, plane.buffer);
  const GLint most = static_cast<GLint>(driver.integer(GL_MAX_RENDERBUFFER_SIZE)) + 1;
  const std::size_t words_per_pixel = plane.pixel_bytes / sizeof(std::uint32_t);
  const auto length = [&](GLint width, GLint height) {
    std::size_t written = 0;
    for (const std::uint32_t fill : {0U, UINT32_MAX}) {
      std::vector<std::uint32_t> line(most * words_per_pixel, fill);
      driver.gl.ReadPixels(0, 0, width, height, plane.format, plane.type, line.data());
      std::size_t end = line.size();
      while (end > written && line[end - 1] == fill) --end;
      written = end;
    }
    return static_cast<GLint>((written + words_per_pixel - 1) / words_per_pixel);
  };
  return {length(most, 1), length(1, most)};
}

// A texture's target has no getter either, and binding it to another one is rejected.
std::optional<Size> size_of_texture(const table::Driver& driver, const Plane& plane) {
  if (driver.es && driver.version < 31) return std::nullopt;
  const GLuint name = plane.image[1];
  const GLint level = plane.image[2];
  const GLenum face = plane.image[3];
  for (const GLenum target :
       {GL_TEXTURE_2D, GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D,
        GL_TEXTURE_RECTANGLE, GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_2D_MULTISAMPLE_ARRAY}) {
    const table::ObjectScope scope(driver, Owner::texture, name, target);
    if (rejected(driver) || scope.problem() != glstate::Problem::none) continue;
    const auto get = [&](GLenum token) {
      GLint value = 0;
      driver.has_direct_access()
          ? driver.gl.GetTextureLevelParameteriv(name, level, token, &value)
          : driver.gl.GetTexLevelParameteriv(face != 0 ? face : target, level, token, &value);
      return value;
    };
    return Size{get(GL_TEXTURE_WIDTH), get(GL_TEXTURE_HEIGHT)};
  }
  return std::nullopt;
}

std::optional<Size> size_of(const table::Driver& driver, GLuint framebuffer, const Plane& plane) {
  std::optional<Size> size;
  if (plane.image[0] == GL_TEXTURE) size = size_of_texture(driver, plane);
  // Binding a deleted name would make an object.
  if (plane.image[0] == GL_RENDERBUFFER && exists(driver, ObjectType::renderbuffer, plane.image[1])) {
    driver.gl.BindRenderbuffer(GL_RENDERBUFFER, plane.image[1]);
    size.emplace();
    driver.gl.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &size->width);
    driver.gl.GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &size->height);
  }
  return size || !plane.is_colour() ? size : size_by_reading(driver, framebuffer, plane);
}

}  // namespace

KeptBindings::KeptBindings(const table::Driver& driver)
    : driver_(driver),
      draw_(driver.integer(GL_DRAW_FRAMEBUFFER_BINDING)),
      read_(driver.integer(GL_READ_FRAMEBUFFER_BINDING)),
      renderbuffer_(driver.integer(GL_RENDERBUFFER_BINDING)) {}

KeptBindings::~KeptBindings() {
  driver_.gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_);
  driver_.gl.BindFramebuffer(GL_READ_FRAMEBUFFER, read_);
  driver_.gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer_);
}

ReadFrom::ReadFrom(const table::Driver& driver, GLuint framebuffer, const Plane& plane, GLenum buffer)
    : driver_(driver) {
  driver.gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  if (!plane.is_colour()) return;
  was_ = driver.integer(GL_READ_BUFFER);
  changed_ = was_ != buffer && (was_ != GL_BACK || buffer != GL_BACK_LEFT);
  if (changed_) driver.gl.ReadBuffer(buffer);
}

ReadFrom::~ReadFrom() {
  if (changed_) driver_.gl.ReadBuffer(was_);
}

std::vector<Plane> bound_planes(const table::Driver& driver) {
  std::vector<Plane> planes;
  if (bound_object(driver, Owner::framebuffer) == 0) {
    add_window(planes, driver);
    return planes;
  }
  const GLenum end = GL_COLOR_ATTACHMENT0 + driver.integer(GL_MAX_COLOR_ATTACHMENTS);
  for (GLenum point = GL_COLOR_ATTACHMENT0; point < end; ++point)
    add_colour(planes, {driver, point}, point, point);
  add_depth_and_stencil(planes, {driver, GL_DEPTH_ATTACHMENT}, {driver, GL_STENCIL_ATTACHMENT});
  return planes;
}

Target bound_target(const table::Driver& driver) {
  if (driver.gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    throw Unprovable("the target is incomplete");
  const KeptBindings bindings(driver);
  Target target{bound_object(driver, Owner::framebuffer), INT32_MAX, INT32_MAX,
                static_cast<GLint>(driver.integer(GL_SAMPLES)), bound_planes(driver)};
  if (target.planes.empty()) throw Unprovable("the target has no image");
  if (driver.has(Id::framebuffer_flip_y_mesa)) {
    Word flipped = GL_FALSE;
    driver.placements[table::setting_of(Id::framebuffer_flip_y_mesa)].read(driver, {}, &flipped);
    target.flipped = target.framebuffer == 0 || flipped != GL_FALSE;
  }
  for (const Plane& plane : target.planes) {
    if (plane.storage == 0) throw Unprovable("the target's format cannot be copied");
    if (const std::optional<Size> size = size_of(driver, target.framebuffer, plane)) {
      target.width = std::min(target.width, size->width);
      target.height = std::min(target.height, size->height);
    }
  }
  const auto most = static_cast<GLint>(driver.integer(GL_MAX_RENDERBUFFER_SIZE));
  if (rejected(driver) || target.pixels() == 0 || std::max(target.width, target.height) > most)
    throw Unprovable("the driver does not tell the target's size and format");
  return target;
}

}  // namespace glstatewatch::proof
