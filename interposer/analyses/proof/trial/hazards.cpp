#include "analyses/proof/trial/hazards.hpp"

#include "access.hpp"
#include "analyses/proof/trial/unprovable.hpp"
#include "analyses/reading/program_inputs.hpp"

namespace glstatewatch::proof {
namespace {

bool can_copy_targets(const table::Driver& driver) {
  return driver.version >= 30 || (!driver.es && driver.gl.ARB_framebuffer_object != 0);
}

bool checks_for_errors(const table::Driver& driver) {
  const bool has_flags = driver.version >= (driver.es ? 32 : 30);
  return !has_flags || (driver.integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_NO_ERROR_BIT) == 0;
}

// A timer is left out: it never gives the same result twice anyway.
bool has_counting_query(const table::Driver& driver) {
  return std::ranges::any_of(table::kRows, [&](const table::Row& row) {
    if (row.token_value != GL_CURRENT_QUERY || !driver.has_row(number_of(row)) ||
        row.target.view() == "GL_TIME_ELAPSED")
      return false;
    Words words{};
    driver.placements[row.setting].read(driver, {}, words.data());
    return words[0] != 0;
  });
}

bool has_image_uniform(const table::Driver& driver, GLuint program) {
  GLint count = 0;
  driver.gl.GetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
  for (GLint uniform = 0; uniform < count; ++uniform) {
    GLint size = 0;
    GLenum type = 0;
    GLchar name = 0;
    driver.gl.GetActiveUniform(program, uniform, 1, nullptr, &size, &type, &name);
    if (type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY) return true;
  }
  return false;
}

void require_pure(const table::Driver& driver, GLuint program) {
  GLint value = 0;
  driver.gl.GetProgramiv(program, GL_LINK_STATUS, &value);
  if (value == GL_FALSE) throw Unprovable("the program's last link failed, so what it writes is not known");
  if (driver.has(Id::shader_storage_buffer_binding)) {
    value = 1;
    if (driver.gl.GetProgramInterfaceiv != nullptr)
      driver.gl.GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &value);
    if (value != 0) throw Unprovable("the shader may write to a storage buffer");
  }
  if (driver.has(Id::atomic_counter_buffer_binding)) {
    driver.gl.GetProgramiv(program, GL_ACTIVE_ATOMIC_COUNTER_BUFFERS, &value);
    if (value != 0) throw Unprovable("the shader may write to an atomic counter");
  }
  if (has_image_uniform(driver, program)) throw Unprovable("the shader may write to an image");
}

}  // namespace

void require_quiet_context(const Context& context) {
  const table::Driver& driver = context.gl();
  if (!can_copy_targets(driver)) throw Unprovable("this version of GL cannot copy a target");
  if (!checks_for_errors(driver)) throw Unprovable("the context does not check for errors");
  if (context.conditional_query != 0) throw Unprovable("conditional rendering is active");
  if (has_counting_query(driver)) throw Unprovable("an active query would count the call twice");
  // Before feedback objects, whether it is active has no getter.
  const bool may_capture = driver.has(Id::transform_feedback_active)
                               ? driver.integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0
                               : driver.has(Id::transform_feedback_buffer_binding) &&
                                     driver.integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING) != 0;
  if (may_capture) throw Unprovable("transform feedback would capture the call twice");
  if (driver.compatibility && driver.integer(GL_RENDER_MODE) != GL_RENDER)
    throw Unprovable("selection or feedback would record the call twice");
  if (is_framebuffer_pinned(driver)) throw Unprovable("leaving the target would spoil what is drawn into it");
  const GLuint renderbuffer = driver.integer(GL_RENDERBUFFER_BINDING);
  if (renderbuffer != 0 && !exists(driver, ObjectType::renderbuffer, renderbuffer))
    throw Unprovable("a deleted renderbuffer is still bound, and could not be bound again");
}

void require_pure_shaders(const table::Driver& driver) {
  if (const GLuint program = driver.integer(GL_CURRENT_PROGRAM); program != 0)
    return require_pure(driver, program);
  for (const GLuint stage : programs_in_pipeline(driver)) require_pure(driver, stage);
}

bool is_beyond_proof(const table::Row& row) {
  const table::Setting& setting = table::kSettings[row.setting];
  const std::string_view token = row.token.view();
  return setting.paired || setting.write == nullptr || token.starts_with("GL_DEBUG_") ||
         token.starts_with("GL_CURRENT_RASTER_") || token.starts_with("GL_FRAMEBUFFER_DEFAULT_") ||
         &row == &table::row_of(Id::framebuffer_flip_y_mesa);
}

bool is_indispensable(const table::Driver& driver, const Dispute& dispute) {
  if (driver.compatibility || dispute.should_be[dispute.row->offset] != 0) return false;
  if (dispute.is(Id::vertex_array_binding)) return !driver.es;
  return dispute.is(Id::current_program) && programs_in_pipeline(driver).empty();
}

void require_healable(const table::Driver& driver, const Dispute& dispute) {
  const std::string_view token = dispute.row->token.view();
  if (is_beyond_proof(*dispute.row))
    throw Unprovable("this state cannot be changed for one call and then put back");
  if (token.starts_with("GL_UNPACK_") || dispute.is(Id::pixel_unpack_buffer_binding))
    throw Unprovable("with another layout the call could read past its pixels");
  if (dispute.row->type != glstate::Type::object_name || dispute.should_be[dispute.row->offset] != 0) return;
  if (is_indispensable(driver, dispute) || dispute.is(Id::parameter_buffer_binding)) throw Indispensable();
  if (!dispute.is(Id::draw_indirect_buffer_binding)) return;
  if (!driver.compatibility) throw Indispensable();
  throw Unprovable("without the buffer the call would take an offset for a pointer");
}

}  // namespace glstatewatch::proof
