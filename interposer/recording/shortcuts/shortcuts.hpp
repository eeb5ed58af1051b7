// What the general path would work out from the table for each call of a function with one key is worked out
// once. Most calls in a run then come to copying their arguments, or to nothing at all.
#pragma once

#include <vector>

#include "recording/bindings_in_run.hpp"
#include "recording/shortcuts/own_edits.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

struct Shortcut {
  // The records of an effect, in one context or object.
  enum class Reach : std::uint8_t { one, by_argument, more };

  // One effect.
  struct Part {
    const Effect* effect = nullptr;
    SettingNumber setting = 0;
    Action action = Action::write;
    bool per_unit = false;  // Of the active one.
    bool between_begin_end = false;
    // Its result depends on more than the arguments, as a rotation's or a push's does.
    bool accumulates = false;
    Owner owner = Owner::context;
    Reach reach = Reach::one;
    bool stacks_matrix = false;  // It pushes if it saves, and else pops.
  };

  enum class Kind : std::uint8_t {
    one_write,  // Of a setting of the context, at index 0, at every index or on the active unit.
    colour,     // The same, while no material follows the colour.
    one_save,
    in_vertex_array,  // All its effects are on the one that is bound.
    in_object,        // All its effects are on one object.
    several,
    on_units,  // See unit_binds.hpp.
    nothing,
    none,  // The call needs more than its effects.
  };

  [[nodiscard]] bool has_several_parts() const {
    return kind == Kind::several || kind == Kind::in_vertex_array;
  }

  Kind kind = Kind::none;
  Part first;
  Signature signature;
  std::vector<Part> parts;
  // Those that apply under GL_MODELVIEW, and under GL_PROJECTION. Empty unless the matrix mode alone decides.
  std::array<std::vector<Part>, 2> in_matrix_mode;
};

inline bool binds_framebuffer(const Behaviour& behaviour) {
  return behaviour.role == Role::bind && behaviour.object_type == ObjectType::framebuffer;
}

// Before such a call. The next framebuffer may have no stencil buffer, under which they read as 0.
void prime_stencil_references(Call& call, Run& run);

// Before the call joins the record's repeats. Returns whether the mode must turn after that.
bool note_change_of_known_value(const Call& call, Run& run, Record& record);
[[gnu::always_inline]] inline bool note_merged_change(const Call& call, Run& run, Record& record) {
  const Context& context = *run.home;
  return (context.changes.is_relied_on(record.setting) || Modes::steers(context, record)) &&
         note_change_of_known_value(call, run, record);
}

// Returns whether the call has joined those that the record has pending.
[[gnu::always_inline]] inline bool merge(Call& call, Run& run, Record* record, const Shortcut::Part& part,
                                         const Signature& signature) {
  Context& context = *run.home;
  if (record == nullptr || record->merges_in != context.changes.stretch() || record->merges != part.action ||
      (context.began && !part.between_begin_end))
    return false;
  const Stack* stack = call.familiar_stack();
  if (stack == nullptr || stack->caller() != record->merges_from) return false;
  record->merged_at = context.epoch;
  const bool turns = note_merged_change(call, run, *record);
  if (record->binds == Binds::from_runs) check_bound_object(call, *record);
  if (record->sure_binds == SureBinds::all) check_sure_bind(call, context, *record);
  record->repeats->add(call.frame, call.function, signature, *stack);
  if (turns) run.modes.turn(context, run.log, {&record, 1});
  return true;
}

// Null if the log has none, or it takes a getter to tell the unit.
[[gnu::always_inline]] inline Record* known_record(Run& run, const Shortcut::Part& part) {
  if (!part.per_unit) return run.log.find(part.setting, {});
  const GLuint* active = run.home->changes.known_value_of(kActiveUnit);
  return active == nullptr ? nullptr : run.log.find(part.setting, {*active - GL_TEXTURE0});
}

// For a colour that materials may follow. Whether all of them will be read again anyway.
bool has_unread_materials(Run& run, const Shortcut& shortcut);

// For a write of one record, in a readable context. The record must be settled, or need no selecting.
void write_at_once(Call& call, Run& run, Record& record, const Shortcut::Part& part,
                   const Signature& signature);

// These return whether they have recorded the call.

// With no getter and no allocation.
[[gnu::always_inline]] inline bool take_settled_shortcut(Call& call, Run& run, const Shortcut& shortcut) {
  using Kind = Shortcut::Kind;
  Context& context = *run.home;
  const Shortcut::Part& part = shortcut.first;
  if (shortcut.kind > Kind::one_save) {
    if (shortcut.kind == Kind::in_object) return edits_object_from_run(call, run, *part.effect);
    if (shortcut.kind != Kind::in_vertex_array) return shortcut.kind == Kind::nothing;
    return surely_binds_array_from_run(run);
  }
  if (part.action == Action::save_whole) {
    run.log.save_rows(part.setting, part.effect->rows);
    return true;
  }
  if (shortcut.kind == Kind::colour &&
      !context.changes.is_known_as(table::setting_of(Id::color_material), 0) &&
      !has_unread_materials(run, shortcut))
    return false;
  Record* record = known_record(run, part);
  if (shortcut.kind != Kind::one_save) {
    if (!merge(call, run, record, part, shortcut.signature)) return false;
    note_selection(context, part.setting, call.number(0));
    return true;
  }
  if (record == nullptr || !part.per_unit || context.began) return false;
  run.log.marks(*record)[0].saved |= part.effect->rows;
  return true;
}

bool take_shortcut(Call& call, Run& run);

}  // namespace glstatewatch
