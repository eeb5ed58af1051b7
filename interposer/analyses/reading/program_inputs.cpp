#include "analyses/reading/program_inputs.hpp"

#include <fmt/core.h>

#include <string>

#include "token_names.hpp"

namespace glstatewatch {
namespace {

struct KnownPrograms {
  std::unordered_map<GLuint, ProgramInputs> inputs;
  std::uint32_t links_seen = 0;
};

// GL_INT_SAMPLER_2D_ARRAY and GL_SAMPLER_2D_ARRAY_SHADOW both sample GL_TEXTURE_BINDING_2D_ARRAY.
std::optional<Id> binding_sampled_by(std::string_view type) {
  std::string kind(type.substr(type.find("SAMPLER_") + 8));
  kind.erase(std::min(kind.find("_SHADOW"), kind.size()));
  return glstate::id_named("texture_binding_" + (kind == "CUBE"      ? "cube_map"
                                                 : kind == "2D_RECT" ? "rectangle"
                                                                     : kind));
}

std::vector<GLint> attributes_of(const GladGLContext& gl, GLuint program, GLint count) {
  std::vector<GLint> locations;
  std::array<char, 256> name{};
  for (GLint attribute = 0; attribute < count; ++attribute) {
    GLint size = 0;
    GLenum type = 0;
    gl.GetActiveAttrib(program, attribute, name.size(), nullptr, &size, &type, name.data());
    if (!std::string_view(name.data()).starts_with("gl_"))
      locations.push_back(gl.GetAttribLocation(program, name.data()));
  }
  return locations;
}

ProgramInputs inspect(const table::Driver& driver, GLuint program) {
  const GladGLContext& gl = driver.gl;
  const auto get = [&](GLenum token) {
    GLint value = 0;
    gl.GetProgramiv(program, token, &value);
    return value;
  };
  // After a link that failed, the old code runs on but cannot be asked about.
  ProgramInputs inputs;
  inputs.known = get(GL_LINK_STATUS) != GL_FALSE;
  if (!inputs.known) return inputs;
  inputs.attributes = attributes_of(gl, program, get(GL_ACTIVE_ATTRIBUTES));
  if (driver.has(Id::uniform_buffer_binding)) inputs.blocks = get(GL_ACTIVE_UNIFORM_BLOCKS);
  std::string buffer(get(GL_ACTIVE_UNIFORM_MAX_LENGTH) + 1, '\0');
  for (GLint uniform = 0, count = get(GL_ACTIVE_UNIFORMS); uniform < count; ++uniform) {
    GLsizei length = 0;
    GLint size = 0;
    GLenum type = 0;
    gl.GetActiveUniform(program, uniform, static_cast<GLsizei>(buffer.size()), &length, &size, &type,
                        buffer.data());
    std::string name = buffer.substr(0, length);
    if (name.starts_with("gl_")) inputs.built_ins.append(name).append(" ");
    const std::string_view type_name = table::find_token(type, 0);
    if (type_name.find("IMAGE_") != std::string_view::npos)
      inputs.images.push_back(gl.GetUniformLocation(program, name.c_str()));
    if (type_name.find("SAMPLER_") == std::string_view::npos) continue;
    if (name.ends_with("[0]")) name.erase(name.size() - 3);
    const std::optional<Id> binding = binding_sampled_by(type_name);
    for (GLint element = 0; element < size; ++element) {
      const GLint location =
          gl.GetUniformLocation(program, (size == 1 ? name : fmt::format("{}[{}]", name, element)).c_str());
      if (binding && location >= 0) {
        inputs.samplers.push_back({location, table::setting_of(*binding)});
      } else {
        inputs.known = false;
      }
    }
  }
  buffer.resize(get(GL_ACTIVE_ATTRIBUTE_MAX_LENGTH) + 1);
  for (GLint attribute = 0, count = get(GL_ACTIVE_ATTRIBUTES); attribute < count; ++attribute) {
    GLsizei length = 0;
    GLint size = 0;
    GLenum type = 0;
    gl.GetActiveAttrib(program, attribute, static_cast<GLsizei>(buffer.size()), &length, &size, &type,
                       buffer.data());
    const std::string_view name(buffer.data(), length);
    if (name.starts_with("gl_") && type == GL_INT) continue;  // A counter, such as gl_VertexID.
    inputs.has_attributes = true;
    if (name.starts_with("gl_")) inputs.built_ins.append(name).append(" ");
  }
  return inputs;
}

}  // namespace

const ProgramInputs& inputs_of(Context& context, GLuint program) {
  auto& known = data_of<KnownPrograms>(context);
  if (const std::uint32_t links = context.share->links; std::exchange(known.links_seen, links) != links)
    known.inputs.clear();
  const auto [entry, is_new] = known.inputs.try_emplace(program);
  if (is_new) {
    entry->second = inspect(context.gl(), program);
    const std::scoped_lock lock(context.share->lists_mutex);
    entry->second.has_both_stages = context.share->programs_with_both_stages.contains(program);
  }
  return entry->second;
}

std::vector<GLuint> programs_in_pipeline(const table::Driver& driver) {
  const GLuint pipeline =
      driver.has(Id::program_pipeline_binding) ? driver.integer(GL_PROGRAM_PIPELINE_BINDING) : 0;
  std::vector<GLuint> programs;
  const auto add = [&](bool has_stage, GLenum stage) {
    GLint program = 0;
    if (has_stage && pipeline != 0) driver.gl.GetProgramPipelineiv(pipeline, stage, &program);
    if (program != 0) programs.push_back(program);
  };
  add(true, GL_VERTEX_SHADER);
  add(true, GL_FRAGMENT_SHADER);
  add(driver.version >= 32, GL_GEOMETRY_SHADER);
  add(driver.has(Id::patch_vertices), GL_TESS_CONTROL_SHADER);
  add(driver.has(Id::patch_vertices), GL_TESS_EVALUATION_SHADER);
  add(driver.has(Id::dispatch_indirect_buffer_binding), GL_COMPUTE_SHADER);
  return programs;
}

}  // namespace glstatewatch
