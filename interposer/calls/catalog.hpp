// What each wrapped function does, as the generator lays it out from the table and the registry.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "platform/call_frame.hpp"
#include "table.hpp"

namespace glstatewatch {

namespace table = glstate::table;
using glstate::Id;
using table::ObjectType;
using table::Owner;
using table::SettingNumber;
using table::Word;

// Arguments are named by their position, from 0.
inline constexpr std::uint8_t kNoArgument = 255;
inline constexpr std::uint8_t kMatrixMode = 254;  // Not an argument, but tested like one.

struct Slice {
  std::uint32_t first;
  std::uint32_t count;
};

enum class Action : std::uint8_t {
  write,
  write_some,
  disturb,
  save,
  save_whole,  // Of the context, by a getter that takes no index or unit.
  consume,     // Subject to the setting's gates.
  consume_always,
  direct,  // The value steers the call.
};

constexpr bool is_write(Action action) {
  return action == Action::write || action == Action::write_some || action == Action::disturb;
}

constexpr bool is_consumption(Action action) {
  return action == Action::consume || action == Action::consume_always;
}

constexpr bool is_read(Action action) { return is_consumption(action) || action == Action::direct; }
constexpr bool is_save(Action action) { return action == Action::save || action == Action::save_whole; }

enum class IndexFrom : std::uint8_t { first, all, argument, active_unit, client_unit };
// With `fixed_target`, the target is in `index_base`.
enum class ObjectFrom : std::uint8_t { bound, object_name, target, fixed_target };

struct Test {
  [[nodiscard]] bool is_passed_by(std::uint32_t given) const {
    return bits ? (given & value) != 0 : given == value;
  }

  std::uint32_t value;
  std::uint8_t argument;
  bool bits;
};

struct Effect {
  std::array<Test, 2> tests;
  SettingNumber setting;
  std::uint16_t behaviour;
  std::uint16_t rows;
  std::uint16_t index_base;
  Action action;
  IndexFrom index;
  std::uint8_t index_argument;
  std::uint8_t count_argument;
  ObjectFrom object;
  std::uint8_t object_argument;
  std::uint8_t unit_argument;
};

enum class Role : std::uint8_t {
  none,
  bind,
  use_program,
  assign_unit,
  push_attributes,
  pop_attributes,
  push_client_attributes,
  pop_client_attributes,
  begin,
  end,
  call_list,
  call_lists,
  get_error,
  bind_pipeline,
  start_tiling,
  end_tiling,
  push_group,
  push_marker,
  pop_group,
  pop_marker,
  generate,
  generate_for_target,
  generate_lists,
  create,
  delete_many,
  delete_one,
  delete_handle,
  delete_lists,
  link_program,
  new_list,
  end_list,
  begin_conditional,
  end_conditional,
  region_begin,
  region_end,
  swap,
  get_proc_address,
  create_context,
  create_context_for_type,
  destroy_context,
  create_window_object,
  destroy_window_object,
  ask_for_current,
  set_untracked,
  bind_api,
  terminate,
  make_current,
  make_current_on_one,
  release_thread,
};

constexpr bool pushes_attributes(Role role) {
  return role == Role::push_attributes || role == Role::push_client_attributes;
}
constexpr bool pops_attributes(Role role) {
  return role == Role::pop_attributes || role == Role::pop_client_attributes;
}
constexpr bool calls_lists(Role role) { return role == Role::call_list || role == Role::call_lists; }

extern const std::span<const Effect> kEffects;
inline std::span<const Effect> effects_in(Slice slice) { return kEffects.subspan(slice.first, slice.count); }

// Shared by the functions that the shim need not tell apart.
struct alignas(32) Behaviour {
  Slice keyed;  // Writes and saves, sorted by the value that their first test wants in `key_argument`.
  Slice unkeyed;
  Slice consumed;
  FloatPositions floats;  // Up to the last argument that an effect reads.
  std::uint8_t key_argument;
  std::uint8_t pixels_argument;
  Role role;
  ObjectType object_type;
  bool renders;
  bool is_gl;  // As opposed to GLX, EGL and the markers.
  bool egl;
  bool few_arguments;     // At most kFewArguments, and no float.
  bool sets_one_of_many;  // A single draw buffer or viewport.
  std::uint8_t traits;    // See uses.hpp.
};

enum class Form : std::uint8_t {
  token,
  bits,
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  float32,
  float64,
  pointer,
};

struct Parameter {
  [[nodiscard]] bool is_float() const { return form == Form::float32 || form == Form::float64; }
  [[nodiscard]] bool is_wide() const { return form == Form::int64 || form == Form::float64; }

  Form form;
  std::uint16_t token_group;
};

extern const char* const kFunctionNames;
extern const std::span<const Parameter> kParameters;

struct Function {
  std::uint32_t name_offset;

  Slice parameter_slice;

  [[nodiscard]] std::string_view name() const { return kFunctionNames + name_offset; }
  [[nodiscard]] std::span<const Parameter> parameters() const {
    return kParameters.subspan(parameter_slice.first, parameter_slice.count);
  }
};

extern const std::span<const Function> kFunctions;  // Sorted by name.
extern const std::span<const Behaviour> kBehaviours;
extern const std::span<const Slice> kEffectsOfSetting;  // Each sorted by behaviour.

inline std::span<const Effect> effects_on(SettingNumber setting, std::uint16_t behaviour) {
  const auto found =
      std::ranges::equal_range(effects_in(kEffectsOfSetting[setting]), behaviour, {}, &Effect::behaviour);
  return {found.begin(), found.end()};
}

template <class Predicate, class Visit>
void for_each_setting(Predicate wanted, Visit visit) {
  for (std::size_t number = 0; number < table::kSettings.size(); ++number) {
    if (wanted(table::kSettings[number], number)) visit(static_cast<SettingNumber>(number));
  }
}

inline bool may_read(std::uint16_t behaviour, SettingNumber setting) {
  return std::ranges::any_of(effects_on(setting, behaviour), is_read, &Effect::action);
}

}  // namespace glstatewatch
