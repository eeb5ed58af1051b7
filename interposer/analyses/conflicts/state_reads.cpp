#include "analyses/conflicts/state_reads.hpp"

#include "analyses/reading/program_inputs.hpp"
#include "calls/uses.hpp"

namespace glstatewatch {
namespace {

bool set_in_open_run(Call& call, SettingNumber setting, std::uint32_t index) {
  return std::ranges::any_of(call.thread.open_runs(), [&](const auto& run) {
    const Mark* mark = run->home == call.thread.context ? run->log.find_mark(setting, {index}) : nullptr;
    return mark != nullptr && (mark->written || mark->pending || mark->blamed);
  });
}

// An SDK may bind and fill a texture on whatever unit is active. It has relied on its own only if it then
// samples there what it has just bound elsewhere.
bool samples_wrong_unit(Call& call, table::Units& units, Gates& gates, GLenum left) {
  if (std::ranges::count(contents_used_by(call), Store::shader_inputs, &Use::store) == 0) return false;
  const GLuint active = units.active(table::Spread::active_unit);
  return std::ranges::any_of(gates.inputs().sampled, [&](const Gates::Sampled& each) {
    return each.unit == left - GL_TEXTURE0 && set_in_open_run(call, each.binding, active) &&
           !set_in_open_run(call, each.binding, each.unit);
  });
}

bool reads(Call& call, table::Units& units, Gates& gates, SettingNumber setting, std::uint32_t index) {
  const table::Driver& driver = call.context().gl();
  return std::ranges::any_of(effects_on(setting, call.behaviour_number), [&](const Effect& effect) {
    if (!is_read(effect.action) || !applies(effect, call, driver) ||
        !indices_of(effect, call, driver, units).contains(index))
      return false;
    if (effect.action != Action::consume) return true;
    return gates.is_enabled(setting, index) && gates.condition_holds(setting, {index}) == Answer::yes;
  });
}

// Of the default vertex array. An array that the program has no input for is not fetched.
bool is_fetched(Context& context, SettingNumber setting, std::uint32_t index) {
  const table::Driver& driver = context.gl();
  if (bound_object(driver, Owner::vertex_array) != 0 || lacks_vertex_array(driver)) return false;
  const GLuint program = driver.integer(GL_CURRENT_PROGRAM);
  if (table::kSettings[setting].spread != table::Spread::argument) return true;
  return program != 0 &&
         std::ranges::count(inputs_of(context, program).attributes, static_cast<GLint>(index)) != 0;
}

}  // namespace

bool reads_unset(Call& call, table::Units& units, Gates& gates, SettingNumber setting, std::uint32_t index,
                 const Word* expected) {
  if (set_in_open_run(call, setting, index)) return false;
  if (setting == table::setting_of(Id::active_texture))
    return samples_wrong_unit(call, units, gates, *expected);
  if (table::kSettings[setting].owner == Owner::vertex_array && !is_fetched(call.context(), setting, index))
    return false;
  return reads(call, units, gates, setting, index);
}

}  // namespace glstatewatch
