#include "analyses/conflicts/accesses/accesses.hpp"

#include "analyses/conflicts/accesses/draw_inputs.hpp"
#include "analyses/conflicts/accesses/planes.hpp"
#include "calls/reach.hpp"

namespace glstatewatch {
namespace {

SettingNumber setting_with_token(GLenum token) {
  static const auto& kSettings = *[] {
    auto* settings = new std::unordered_map<GLenum, SettingNumber>;
    // A generic binding comes before the indexed one of the same token.
    for (const table::Row& row : table::kRows) settings->try_emplace(row.token_value, row.setting);
    return settings;
  }();
  return kSettings.at(token);
}

class Finder {
 public:
  Finder(Call& call, const Use& use, std::vector<Access>& found)
      : call_(call), driver_(call.context().gl()), use_(use), found_(found) {}

  void add_image() {
    Access access{use_.verb, ObjectType::texture};
    GLenum target = use_.target == kNoArgument ? 0 : call_.number(use_.target);
    if (target == GL_RENDERBUFFER) access.type = ObjectType::renderbuffer;
    if (use_.offsets[0] != kNoArgument) {
      access.box = {.x = axis(0), .y = axis(1), .z = axis(2), .levels = {}};
    }
    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z) {
      access.box.z = Interval::of(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X, 1);
      target = GL_TEXTURE_CUBE_MAP;
    }
    if (use_.level != kNoArgument) access.box.levels = Interval::of(integer(use_.level), 1);
    if (use_.store == Store::mipmaps) access.box.levels.first = 1;
    if (lacks_data() && bound_object(driver_, Owner::buffer, GL_PIXEL_UNPACK_BUFFER) == 0)
      access.verb = Verb::discard;
    if (use_.name != kNoArgument) return add_named(access);

    const GLenum binding = binding_of(driver_, Owner::texture, target);
    if (binding == 0) return;
    const SettingNumber setting = setting_with_token(binding);
    table::Units units(driver_);
    const GLuint unit = use_.unit == kNoArgument ? units.active(table::Spread::active_unit)
                                                 : call_.number(use_.unit) - GL_TEXTURE0;
    if (unit >= driver_.placements[setting].end) return;
    units.select(table::Spread::active_unit, unit);
    add_bound(access, {setting, unit, driver_.integer(binding)});
  }

  void add_bytes() {
    Access access{use_.verb, ObjectType::buffer};
    if (use_.offsets[0] != kNoArgument)
      access.box.x = Interval::of(static_cast<std::int64_t>(call_.word(use_.offsets[0])), byte_count());
    if (lacks_data()) access.verb = Verb::discard;
    if (use_.verb == Verb::map) access.verb = maps_for_writing() ? Verb::write : Verb::read;
    if (use_.name != kNoArgument) return add_named(access);
    const GLenum target = use_.target == kNoArgument ? use_.bound_to : call_.number(use_.target);
    const GLuint name = bound_object(driver_, Owner::buffer, target);
    if (name == 0) return;
    if (target != GL_ELEMENT_ARRAY_BUFFER)
      return add_bound(access, {setting_with_token(binding_of(driver_, Owner::buffer, target)), 0, name});
    access.vertex_array = bound_object(driver_, Owner::vertex_array);
    add_bound(access, {table::setting_of(Id::element_array_buffer_binding), 0, name});
  }

  void add_uniforms() {
    Access access{use_.verb, ObjectType::program};
    if (use_.offsets[0] != kNoArgument) {
      if (integer(use_.offsets[0]) < 0) return;
      access.box.x = axis(0);
    }
    if (use_.name != kNoArgument) return add_named(access);
    if (const GLuint current = driver_.integer(GL_CURRENT_PROGRAM); current != 0)
      return add_bound(access, {table::setting_of(Id::current_program), 0, current});
    const GLuint pipeline = driver_.has(Id::program_pipeline_binding) && !driver_.hides_pipeline
                                ? driver_.integer(GL_PROGRAM_PIPELINE_BINDING)
                                : 0;
    GLint active = 0;
    if (pipeline != 0) driver_.gl.GetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &active);
    access.name = active;
    access.route = {table::setting_of(Id::program_pipeline_binding), 0, pipeline};
    if (active != 0) found_.push_back(access);
  }

 private:
  [[nodiscard]] std::int64_t integer(std::uint8_t position) const {
    return static_cast<GLint>(call_.number(position));
  }
  [[nodiscard]] bool lacks_data() const { return use_.data != kNoArgument && call_.word(use_.data) == 0; }

  [[nodiscard]] Interval axis(std::size_t which) const {
    if (use_.offsets[which] == kNoArgument) return {};
    return Interval::of(integer(use_.offsets[which]),
                        use_.sizes[which] == kNoArgument ? 1 : integer(use_.sizes[which]));
  }

  [[nodiscard]] std::int64_t byte_count() const {
    if (use_.store == Store::indices) {
      const GLenum type = call_.number(use_.mode);
      return integer(use_.sizes[0]) * (type == GL_UNSIGNED_BYTE ? 1 : type == GL_UNSIGNED_SHORT ? 2 : 4);
    }
    if (use_.store == Store::bytes) {
      constexpr std::int64_t kShortestCommand = 12;  // Of an indirect call.
      return use_.sizes[0] == kNoArgument ? kShortestCommand
                                          : static_cast<std::int64_t>(call_.word(use_.sizes[0]));
    }
    std::int64_t pixels = 1;
    for (const std::uint8_t size : use_.sizes)
      pixels *= size == kNoArgument ? 1 : call_.number(size) & 0xFFFFU;
    return pixels;
  }

  [[nodiscard]] bool maps_for_writing() const {
    const std::uint32_t access = call_.number(use_.mode);
    return use_.offsets[0] == kNoArgument ? access != GL_READ_ONLY : (access & GL_MAP_WRITE_BIT) != 0;
  }

  void add_named(Access access) {
    access.name = call_.number(use_.name);
    if (access.name != 0) found_.push_back(access);
  }

  void add_bound(Access access, const Route& route) {
    access.name = route.value;
    access.route = route;
    if (access.name != 0) found_.push_back(access);
  }

  Call& call_;
  const table::Driver& driver_;
  const Use& use_;
  std::vector<Access>& found_;
};

}  // namespace

void find_accesses(Call& call, bool with_reads, std::vector<Access>& found) {
  found.clear();
  // Whether a list draws, and with what, is not known.
  if (calls_lists(call.behaviour.role)) return;
  for (const Use& use : contents_used_by(call)) {
    if (use.verb == Verb::read && !with_reads) continue;
    Finder finder(call, use, found);
    switch (use.store) {
      case Store::image:
      case Store::mipmaps:
        finder.add_image();
        break;
      case Store::bytes:
      case Store::pixel_buffer:
      case Store::indices:
        finder.add_bytes();
        break;
      case Store::uniforms:
        finder.add_uniforms();
        break;
      case Store::vertices:
        add_vertices(call, use, found);
        break;
      case Store::shader_inputs:
        add_shader_inputs(call, found);
        break;
      default:
        add_planes(call, use, found);
    }
  }
}

}  // namespace glstatewatch
