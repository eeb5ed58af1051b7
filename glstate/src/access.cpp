#include "access.hpp"

#include <array>
#include <utility>

namespace glstate::table {
namespace {

struct Target {
  GLenum target;
  Id binding;
};

constexpr std::array<Target, 11> kTextureTargets = {{
    {GL_TEXTURE_2D, Id::texture_binding_2d},
    {GL_TEXTURE_1D, Id::texture_binding_1d},
    {GL_TEXTURE_3D, Id::texture_binding_3d},
    {GL_TEXTURE_CUBE_MAP, Id::texture_binding_cube_map},
    {GL_TEXTURE_1D_ARRAY, Id::texture_binding_1d_array},
    {GL_TEXTURE_2D_ARRAY, Id::texture_binding_2d_array},
    {GL_TEXTURE_RECTANGLE, Id::texture_binding_rectangle},
    {GL_TEXTURE_2D_MULTISAMPLE, Id::texture_binding_2d_multisample},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, Id::texture_binding_2d_multisample_array},
    {GL_TEXTURE_CUBE_MAP_ARRAY, Id::texture_binding_cube_map_array},
    {GL_TEXTURE_EXTERNAL_OES, Id::texture_binding_external_oes},
}};

constexpr std::array<Target, 15> kBufferTargets = {{
    {GL_ARRAY_BUFFER, Id::array_buffer_binding},
    {GL_ELEMENT_ARRAY_BUFFER, Id::element_array_buffer_binding},
    {GL_PIXEL_PACK_BUFFER, Id::pixel_pack_buffer_binding},
    {GL_PIXEL_UNPACK_BUFFER, Id::pixel_unpack_buffer_binding},
    {GL_COPY_READ_BUFFER, Id::copy_read_buffer_binding},
    {GL_COPY_WRITE_BUFFER, Id::copy_write_buffer_binding},
    {GL_TEXTURE_BUFFER, Id::texture_buffer_binding},
    {GL_DRAW_INDIRECT_BUFFER, Id::draw_indirect_buffer_binding},
    {GL_DISPATCH_INDIRECT_BUFFER, Id::dispatch_indirect_buffer_binding},
    {GL_PARAMETER_BUFFER, Id::parameter_buffer_binding},
    {GL_QUERY_BUFFER, Id::query_buffer_binding},
    {GL_UNIFORM_BUFFER, Id::uniform_buffer_binding},
    {GL_SHADER_STORAGE_BUFFER, Id::shader_storage_buffer_binding},
    {GL_ATOMIC_COUNTER_BUFFER, Id::atomic_counter_buffer_binding},
    {GL_TRANSFORM_FEEDBACK_BUFFER, Id::transform_feedback_buffer_binding},
}};

GLenum token_if_present(const Driver& driver, Id id) { return driver.has(id) ? row_of(id).token_value : 0; }

GLenum look_up(const Driver& driver, View<const Target> targets, GLenum target) {
  for (const Target& each : targets) {
    if (each.target == target) return token_if_present(driver, each.binding);
  }
  return 0;
}

}  // namespace

bool exists(const Driver& driver, ObjectType type, std::uint64_t name) {
  const Functions& gl = driver.gl;
  const auto ask = [name](decltype(gl.IsBuffer) is) {
    return is != nullptr && is(static_cast<GLuint>(name)) != 0;
  };
  switch (type) {
    case ObjectType::buffer:
      return ask(gl.IsBuffer);
    case ObjectType::texture:
      return ask(gl.IsTexture);
    case ObjectType::renderbuffer:
      return ask(gl.IsRenderbuffer);
    case ObjectType::sampler:
      return ask(gl.IsSampler);
    case ObjectType::program:
      return ask(gl.IsProgram);
    case ObjectType::shader:
      return ask(gl.IsShader);
    case ObjectType::sync:
      return gl.IsSync != nullptr && gl.IsSync(reinterpret_cast<GLsync>(name)) != 0;
    case ObjectType::display_list:
      return driver.compatibility && ask(gl.IsList);
    case ObjectType::assembly_program:
      return driver.compatibility && ask(gl.IsProgramARB);
    case ObjectType::vertex_array:
      if (ask(gl.IsVertexArray)) return true;
      // Mesa remembers the last name that it looked up, and would now let calls edit one that was never
      // bound.
      if (gl.IsVertexArray != nullptr) gl.IsVertexArray(UINT32_MAX);
      return false;
    case ObjectType::framebuffer:
      return ask(gl.IsFramebuffer);
    case ObjectType::query:
      return ask(gl.IsQuery != nullptr ? gl.IsQuery : gl.IsQueryEXT);
    case ObjectType::transform_feedback:
      return ask(gl.IsTransformFeedback);
    case ObjectType::program_pipeline:
      return ask(gl.IsProgramPipeline);
    default:
      return false;
  }
}

ObjectType type_of(Owner owner) {
  constexpr std::array kTypes = {ObjectType::none,
                                 ObjectType::vertex_array,
                                 ObjectType::framebuffer,
                                 ObjectType::framebuffer,
                                 ObjectType::transform_feedback,
                                 ObjectType::texture,
                                 ObjectType::sampler,
                                 ObjectType::buffer};
  return kTypes[static_cast<std::size_t>(owner)];
}

GLenum binding_of(const Driver& driver, Owner owner, GLenum target) {
  switch (owner) {
    case Owner::vertex_array:
      return token_if_present(driver, Id::vertex_array_binding);
    case Owner::framebuffer:
    case Owner::read_framebuffer:
      if (target == GL_READ_FRAMEBUFFER) return token_if_present(driver, Id::read_framebuffer_binding);
      if (owner == Owner::read_framebuffer && driver.has(Id::read_framebuffer_binding)) {
        return GL_READ_FRAMEBUFFER_BINDING;
      }
      return token_if_present(driver, Id::draw_framebuffer_binding);
    case Owner::transform_feedback:
      return token_if_present(driver, Id::transform_feedback_binding);
    case Owner::texture:
      return look_up(driver, kTextureTargets, target);
    case Owner::buffer:
      return look_up(driver, kBufferTargets, target);
    default:
      return 0;
  }
}

GLuint bound_object(const Driver& driver, Owner owner, GLenum target) {
  // The core profile has no vertex array 0 to ask for its element buffer.
  if (target == GL_ELEMENT_ARRAY_BUFFER && lacks_vertex_array(driver)) return 0;
  const GLenum token = binding_of(driver, owner, target);
  return token == 0 ? 0 : driver.integer(token);
}

bool is_capturing(const Driver& driver) {
  return driver.has(Id::transform_feedback_active) && driver.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 &&
         driver.integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
}

bool is_framebuffer_pinned(const Driver& driver) {
  const Functions& gl = driver.gl;
  if (driver.storage_planes() != 0) return true;
  if (gl.QCOM_tiled_rendering != 0 && (driver.hooked.tiling == nullptr || *driver.hooked.tiling)) return true;
  if (gl.EXT_shader_pixel_local_storage != 0 && gl.IsEnabled(GL_SHADER_PIXEL_LOCAL_STORAGE_EXT) != GL_FALSE)
    return true;
  // Implicit samples live only while their framebuffer is bound. A renderbuffer does not say if its are.
  return driver.has(Id::framebuffer_attachment_texture_samples_ext) &&
         bound_object(driver, Owner::framebuffer) != 0 && driver.integer(GL_SAMPLE_BUFFERS) != 0;
}

void ObjectScope::reach() {
  const ObjectType type = type_of(owner_);
  const bool has_targets = owner_ == Owner::texture || owner_ == Owner::buffer;
  if (owner_ == Owner::sampler || (has_targets && name_ != 0 && driver_.has_direct_access())) {
    target_ = 0;
    if (!exists(driver_, type, name_)) problem_ = Problem::deleted_name;
    return;
  }
  if (owner_ == Owner::buffer) target_ = GL_ARRAY_BUFFER;
  if (!has_targets) target_ = 0;
  // The core profile has no vertex array 0, and no profile has a buffer 0.
  const bool has_default =
      owner_ == Owner::vertex_array ? driver_.es || driver_.compatibility : owner_ != Owner::buffer;
  if ((name_ == 0 && !has_default) || (has_targets && binding_of(driver_, owner_, target_) == 0)) {
    problem_ = Problem::unsupported;
    return;
  }
  previous_ = bound_object(driver_, owner_, target_);
  if (previous_ == name_) return;
  // What another context deleted stays bound here, but could not be bound again.
  if ((name_ != 0 && !exists(driver_, type, name_)) ||
      (previous_ != 0 && !exists(driver_, type, previous_))) {
    problem_ = Problem::deleted_name;
  } else if ((owner_ == Owner::transform_feedback && is_capturing(driver_)) ||
             (type == ObjectType::framebuffer && is_framebuffer_pinned(driver_))) {
    problem_ = Problem::blocked;
  } else {
    rebound_ = true;
    bind(name_);
  }
}

void ObjectScope::bind(GLuint name) const {
  const Functions& gl = driver_.gl;
  switch (owner_) {
    case Owner::vertex_array:
      return gl.BindVertexArray(name);
    case Owner::framebuffer:
      return gl.BindFramebuffer(driver_.draw_target(), name);
    case Owner::read_framebuffer:
      return gl.BindFramebuffer(
          driver_.has(Id::read_framebuffer_binding) ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER, name);
    case Owner::transform_feedback:
      return gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
    case Owner::texture:
      return gl.BindTexture(target_, name);
    default:
      return gl.BindBuffer(target_, name);
  }
}

Problem write_live_names(const Driver& driver, SettingNumber number, Place place, const Word* wanted) {
  const Setting& setting = kSettings[number];
  const Placement& placement = driver.placements[number];
  if (placement.write == nullptr) return Problem::no_setter;
  if (!setting.holds_names || setting.paired) return placement.write(driver, place, wanted);

  const Row& row = *setting.name_row();
  const Word name = wanted[row.offset];
  if (name == 0 || row.refers_to == ObjectType::attachment || exists(driver, row.refers_to, name))
    return placement.write(driver, place, wanted);
  alignas(8) std::array<Word, kMostWords> words{};
  std::copy_n(wanted, placement.words, words.begin());
  words[row.offset] = 0;
  placement.write(driver, place, words.data());
  return Problem::deleted_name;
}

Problem put_back(const Driver& driver, SettingNumber number, Place place, const Word* wanted) {
  const Setting& setting = kSettings[number];
  const Placement& placement = driver.placements[number];
  const auto is_back = [&] {
    alignas(8) std::array<Word, kMostWords> now;
    placement.read(driver, place, now.data());
    return holds_for_all(setting.rows(), [&](const Row& row) { return same(row, now.data(), wanted); });
  };
  if (is_back()) return Problem::none;
  const Problem problem = write_live_names(driver, number, place, wanted);
  if (problem == Problem::none ? is_back() : problem != Problem::no_setter) return problem;
  // The setter for all indices may take values that the indexed one does not.
  if (setting.spread != Spread::fan_out || place.index != 0) return Problem::no_setter;
  placement.write_all(driver, {}, wanted);
  return is_back() ? Problem::none : Problem::no_setter;
}

}  // namespace glstate::table
