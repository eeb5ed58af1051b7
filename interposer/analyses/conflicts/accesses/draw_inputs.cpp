#include "analyses/conflicts/accesses/draw_inputs.hpp"

#include "analyses/reading/gates.hpp"
#include "analyses/reading/program_inputs.hpp"

namespace glstatewatch {
namespace {

// Of one instance of a setting that was just read.
template <class Number = Word>
Number field(const Word* words, Id id) {
  return table::load<Number>(words + table::row_of(id).offset);
}

class Inputs {
 public:
  Inputs(Call& call, std::vector<Access>& found)
      : context_(call.context()),
        driver_(context_.gl()),
        units_(driver_),
        gates_(call, units_),
        found_(found) {}

  void add_shading(bool dispatches) {
    const GLuint current = driver_.integer(GL_CURRENT_PROGRAM);
    for (const GLuint program : current != 0 ? std::vector{current} : programs_in_pipeline(driver_)) {
      found_.push_back({Verb::read, ObjectType::program, program});
      add_images(program, dispatches);
      add_storage_blocks(program);
    }
    for (const Gates::Sampled& each : gates_.inputs().sampled) {
      if (each.unit >= driver_.placements[each.binding].end) continue;
      Access access{Verb::read, ObjectType::texture, *gates_.value_of(each.binding, each.unit)};
      access.box.planes = Box::kColour | Box::kDepth;
      if (access.name != 0) found_.push_back(access);
    }
    for (const std::uint32_t point : gates_.inputs().block_bindings)
      add_range(point, Id::uniform_buffer_binding_indexed, Id::uniform_buffer_start, Id::uniform_buffer_size);
  }

  // `vertices` is empty where indices or another buffer say which are drawn.
  void add_arrays(std::optional<Interval> vertices) {
    if (lacks_vertex_array(driver_)) return;
    if (driver_.compatibility) add_fixed_arrays();
    const GladGLContext& gl = driver_.gl;
    const auto get = [&](GLuint attribute, GLenum token) {
      GLint value = 0;
      gl.GetVertexAttribiv(attribute, token, &value);
      return value;
    };
    const GLuint count = driver_.placements[table::setting_of(Id::vertex_attrib_array_enabled)].end;
    for (GLuint attribute = 0; attribute < count; ++attribute) {
      if (get(attribute, GL_VERTEX_ATTRIB_ARRAY_ENABLED) == 0) continue;
      std::int64_t offset = 0;
      std::int64_t stride = 0;
      if (driver_.has(Id::vertex_binding_offset)) {
        const Word* binding = read(Id::vertex_binding_offset, get(attribute, GL_VERTEX_ATTRIB_BINDING));
        offset = field<std::int64_t>(binding, Id::vertex_binding_offset) +
                 get(attribute, GL_VERTEX_ATTRIB_RELATIVE_OFFSET);
        stride = field(binding, Id::vertex_binding_stride);
      } else {
        void* pointer = nullptr;
        gl.GetVertexAttribPointerv(attribute, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
        offset = reinterpret_cast<std::intptr_t>(pointer);
        stride = get(attribute, GL_VERTEX_ATTRIB_ARRAY_STRIDE);
      }
      const bool per_vertex = !driver_.has(Id::vertex_attrib_array_divisor) ||
                              get(attribute, GL_VERTEX_ATTRIB_ARRAY_DIVISOR) == 0;
      Interval bytes = Interval::of(offset, Interval::kFar);
      if (vertices && per_vertex && stride != 0)
        bytes = Interval::of(bytes.first + (vertices->first * stride),
                             (vertices->end - vertices->first) * stride);
      add_array(get(attribute, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING), bytes);
    }
  }

 private:
  const Word* read(Id id, std::uint32_t index) { return gates_.value_of(table::setting_of(id), index); }
  [[nodiscard]] bool has(Id id, std::uint32_t index) const {
    return index < driver_.placements[table::setting_of(id)].end;
  }

  void add_array(GLuint buffer, Interval bytes) {
    Access access{Verb::read, ObjectType::buffer, buffer};
    access.box.x = bytes;
    access.vertex_array = bound_object(driver_, Owner::vertex_array);
    if (buffer != 0) found_.push_back(access);
  }

  void add_fixed_arrays() {
    constexpr std::array<std::pair<GLenum, GLenum>, 4> kArrays = {
        {{GL_VERTEX_ARRAY, GL_VERTEX_ARRAY_BUFFER_BINDING},
         {GL_NORMAL_ARRAY, GL_NORMAL_ARRAY_BUFFER_BINDING},
         {GL_COLOR_ARRAY, GL_COLOR_ARRAY_BUFFER_BINDING},
         {GL_TEXTURE_COORD_ARRAY, GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING}}};
    for (const auto& [enable, binding] : kArrays) {
      if (driver_.gl.IsEnabled(enable) != GL_FALSE) add_array(driver_.integer(binding), {});
    }
  }

  void add_range(std::uint32_t point, Id binding, Id start, Id size) {
    if (!has(binding, point)) return;
    const Word* words = read(binding, point);
    Access access{Verb::read, ObjectType::buffer, field(words, binding)};
    if (const auto bytes = field<std::int64_t>(words, size); bytes != 0)
      access.box.x = Interval::of(field<std::int64_t>(words, start), bytes);
    if (access.name != 0) found_.push_back(access);
  }

  void add_storage_blocks(GLuint program) {
    const GladGLContext& gl = driver_.gl;
    if (!driver_.has(Id::shader_storage_buffer_binding) || gl.GetProgramResourceiv == nullptr ||
        !inputs_of(context_, program).known)
      return;
    GLint blocks = 0;
    gl.GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &blocks);
    for (GLint block = 0; block < blocks; ++block) {
      const GLenum property = GL_BUFFER_BINDING;
      GLint point = 0;
      gl.GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, block, 1, &property, 1, nullptr, &point);
      add_range(point, Id::shader_storage_buffer_binding_indexed, Id::shader_storage_buffer_start,
                Id::shader_storage_buffer_size);
    }
  }

  void add_images(GLuint program, bool dispatches) {
    for (const GLint location : inputs_of(context_, program).images) {
      GLint unit = -1;
      if (location >= 0) driver_.gl.GetUniformiv(program, location, &unit);
      if (!has(Id::image_binding_name, unit)) continue;
      const Word* words = read(Id::image_binding_name, unit);
      const GLenum mode = field(words, Id::image_binding_access);
      // An image that may be both is most often a dispatch's result and a draw's input.
      const bool stores = mode == GL_WRITE_ONLY || (mode == GL_READ_WRITE && dispatches);
      Access access{stores ? Verb::draw : Verb::read, ObjectType::texture,
                    field(words, Id::image_binding_name)};
      access.box.levels = Interval::of(field(words, Id::image_binding_level), 1);
      access.replaces = false;
      if (access.name != 0) found_.push_back(access);
    }
  }

  Context& context_;
  const table::Driver& driver_;
  table::Units units_;
  Gates gates_;
  std::vector<Access>& found_;
};

}  // namespace

void add_shader_inputs(Call& call, std::vector<Access>& found) {
  Inputs(call, found).add_shading(!call.behaviour.renders);
}

void add_vertices(Call& call, const Use& use, std::vector<Access>& found) {
  std::optional<Interval> vertices;
  if (use.offsets[0] != kNoArgument)
    vertices = Interval::of(static_cast<GLint>(call.number(use.offsets[0])),
                            static_cast<GLint>(call.number(use.sizes[0])));
  Inputs(call, found).add_arrays(vertices);
}

}  // namespace glstatewatch
