// What is selected and bound in a run's context, with as few getters as the run's writes allow.
#pragma once

#include <array>
#include <optional>

#include "access.hpp"
#include "contexts/context.hpp"

namespace glstatewatch {

inline std::uint32_t active_unit(Context& context) {
  return context.changes.value_of(context.gl(), table::setting_of(Id::active_texture)) - GL_TEXTURE0;
}

// The setting that says what is bound to each target.
class TargetBindings {
 public:
  // Empty if the context has no such target.
  std::optional<SettingNumber> of(const table::Driver& driver, Owner owner, GLenum target) {
    const std::uint64_t key = (std::uint64_t{target} << 8U) | static_cast<unsigned>(owner);
    Known& known = known_[(target ^ (target >> 5U) ^ static_cast<unsigned>(owner)) % known_.size()];
    if (known.key != key) known = {key, search(driver, owner, target)};
    return known.setting;
  }

 private:
  struct Known {
    std::uint64_t key = UINT64_MAX;
    std::optional<SettingNumber> setting;
  };

  // A generic binding comes before the indexed one of the same token.
  [[gnu::cold]] static std::optional<SettingNumber> search(const table::Driver& driver, Owner owner,
                                                           GLenum target) {
    const GLenum token = binding_of(driver, owner, target);
    if (token == 0) return std::nullopt;
    return std::ranges::find(table::kRows, token, &table::Row::token_value)->setting;
  }

  std::array<Known, 64> known_;
};

// Empty where it takes more than a look at one binding of the context.
inline std::optional<GLuint> bound_in_run(Context& context, Owner owner, GLenum target = 0) {
  const table::Driver& driver = context.gl();
  const std::optional<SettingNumber> binding = data_of<TargetBindings>(context).of(driver, owner, target);
  if (!binding) return std::nullopt;
  if (*binding == table::setting_of(Id::element_array_buffer_binding))
    return bound_object(driver, owner, target);
  const std::uint32_t unit = owner == Owner::texture ? active_unit(context) : 0;
  if (unit >= driver.placements[*binding].end) return std::nullopt;
  return context.changes.value_of(driver, *binding, static_cast<std::uint16_t>(unit));
}

}  // namespace glstatewatch
