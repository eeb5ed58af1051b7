// What is selected and bound in a run's context, with as few getters as the run's writes allow.
#pragma once

#include <array>
#include <optional>

#include "access.hpp"
#include "runs/run.hpp"

namespace glstatewatch {

inline std::uint32_t active_unit(Context& context) {
  return context.changes.value_of(context.gl(), kActiveUnit) - GL_TEXTURE0;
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
  const GLuint name = context.changes.value_of(driver, *binding, static_cast<std::uint16_t>(unit));
  if (is_shared(owner)) context.share->objects.recent.note_bound(type_of(owner), name, *binding);
  return name;
}

// The bind that has last written the record, if its repeats show one. GL may have rejected it.
inline const Repeats::Brief* last_bind(const Context& context, const Record* record) {
  if (record == nullptr || record->merges_in != context.changes.stretch()) return nullptr;
  const Repeats::Brief& last = record->repeats->last();
  const bool binds_array =
      record->setting == kVertexArrayBinding && record->merges == Action::write && last.role() == Role::none;
  return binds_array || last.role() == Role::bind ? &last : nullptr;
}

inline GLuint name_bound_by(const Repeats::Brief& bind) {
  return static_cast<GLuint>(bind.words[bind.role() == Role::bind ? 1 : 0]);
}

// With no getter. Binding one that is alive cannot fail.
inline bool surely_binds_array_from_run(Run& run) {
  Context& context = *run.home;
  const GLuint* known = context.changes.known_value_of(kVertexArrayBinding);
  const Repeats::Brief* bind =
      known != nullptr ? nullptr : last_bind(context, run.log.find(kVertexArrayBinding, {}));
  return (known != nullptr || bind != nullptr) &&
         context.containers.recent.is_from_run(ObjectType::vertex_array,
                                               known != nullptr ? *known : name_bound_by(*bind));
}

// For a call that joins the repeats of a binding whose binds have all been sure.
inline void check_sure_bind(const Invocation& call, Context& context, Record& record) {
  if (call.behaviour.role == Role::bind &&
      (call.number(1) == 0 || context.share->objects.recent.has(ObjectType::texture, call.number(1),
                                                                RecentObjects::bound(record.setting))))
    return;
  record.sure_binds = SureBinds::not_all;
  context.upsets.note_of_state();
}

struct BindingPoint {
  SettingNumber setting;
  std::uint16_t unit;
};

// Of shared objects. Empty where it would take a getter.
inline std::optional<BindingPoint> known_binding_point(Context& context, Owner owner, GLenum target) {
  auto* bindings = context.attachments.find<TargetBindings>();
  const std::optional<SettingNumber> binding =
      bindings == nullptr || !is_shared(owner) ? std::nullopt : bindings->of(context.gl(), owner, target);
  if (!binding || *binding == table::setting_of(Id::element_array_buffer_binding)) return std::nullopt;
  if (owner != Owner::texture) return BindingPoint{*binding, 0};
  const GLuint* active = context.changes.known_value_of(kActiveUnit);
  if (active == nullptr) return std::nullopt;
  return BindingPoint{*binding, static_cast<std::uint16_t>(*active - GL_TEXTURE0)};
}

// With no getter. A bind cannot fail if its object is alive and the driver has taken it at that target
// before.
inline bool surely_binds_object_from_run(Run& run, Owner owner, GLenum target) {
  Context& context = *run.home;
  const table::Driver& driver = context.gl();
  const std::optional<BindingPoint> point = known_binding_point(context, owner, target);
  if (!point) return false;
  const ObjectType type = type_of(owner);
  RecentObjects& recent = context.share->objects.recent;
  if (const GLuint* known = context.changes.known_value_of(point->setting, point->unit))
    return recent.is_from_run(type, *known);
  const Repeats::Brief* bind = last_bind(context, run.log.find(point->setting, {point->unit}));
  if (bind == nullptr) return false;
  const auto name = name_bound_by(*bind);
  const bool takes_any_name = owner == Owner::buffer && (driver.es || driver.compatibility) && !driver.angle;
  return takes_any_name ? recent.is_from_run(type, name)
                        : recent.has(type, name, RecentObjects::from_run_and_bound(point->setting));
}

}  // namespace glstatewatch
