#include "calls/reach.hpp"

namespace glstatewatch {

Slice search_keyed_effects(const Invocation& call) {
  const auto found =
      std::ranges::equal_range(effects_in(call.behaviour.keyed), call.number(call.behaviour.key_argument), {},
                               [](const Effect& effect) { return effect.tests[0].value; });
  return {static_cast<std::uint32_t>(found.data() - kEffects.data()),
          static_cast<std::uint32_t>(found.size())};
}

std::optional<table::Place> object_of(const Effect& effect, const Invocation& call,
                                      const table::Driver& driver, table::Units& units) {
  const Owner owner = table::kSettings[effect.setting].owner;
  if (effect.object == ObjectFrom::bound) return table::Place{0, bound_object(driver, owner), 0};
  const std::uint32_t argument =
      effect.object == ObjectFrom::fixed_target ? effect.index_base : call.number(effect.object_argument);
  const auto texture_target = [](GLenum target) {
    const bool is_face = target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
    return is_face ? GLenum{GL_TEXTURE_CUBE_MAP} : target;
  };
  if (effect.object == ObjectFrom::object_name) {
    // EXT_direct_state_access gives a texture's target after its name.
    const bool has_target = owner == Owner::texture && call.function.name().ends_with("EXT");
    return table::Place{0, argument,
                        has_target ? texture_target(call.number(effect.object_argument + 1U)) : 0};
  }

  const GLenum target = owner == Owner::texture ? texture_target(argument) : argument;
  if (binding_of(driver, owner, target) == 0) return std::nullopt;
  if (owner == Owner::texture) {
    const GLuint unit = effect.unit_argument == kNoArgument ? units.active(table::Spread::active_unit)
                                                            : call.number(effect.unit_argument) - GL_TEXTURE0;
    if (unit >= driver.placements[table::setting_of(Id::texture_binding_2d)].end) return std::nullopt;
    units.select(table::Spread::active_unit, unit);
  }
  return table::Place{0, bound_object(driver, owner, target), owner == Owner::texture ? target : 0};
}

}  // namespace glstatewatch
