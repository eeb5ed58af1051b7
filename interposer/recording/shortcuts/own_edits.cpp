#include "recording/shortcuts/own_edits.hpp"

#include <algorithm>
#include <ranges>

#include "recording/bindings_in_run.hpp"

namespace glstatewatch {
namespace {

// Whether the function or its first argument says which binding it edits through.
bool goes_by_first_target(const Effect& effect) {
  return effect.object != ObjectFrom::object_name && effect.unit_argument == kNoArgument &&
         (effect.object == ObjectFrom::fixed_target || effect.object_argument == 0);
}

// Null if no line has, or a pop may have undone it.
Line* last_line_to_write(Draft& draft, BindingPoint point) {
  const auto writes = [&](const Touch& touch) {
    return touch.writes(point.setting) && touch.index == point.unit;
  };
  for (Line& line : draft.lines | std::views::reverse) {
    if (pops_attributes(line.role())) break;
    if (std::ranges::any_of(line.touches(), writes)) return &line;
  }
  return nullptr;
}

}  // namespace

[[gnu::flatten, gnu::noinline]] bool edits_object_from_run(const Call& call, Run& run, const Effect& effect) {
  const Owner owner = table::kSettings[effect.setting].owner;
  if (effect.object != ObjectFrom::object_name)
    return effect.unit_argument == kNoArgument &&
           surely_binds_object_from_run(run, owner, target_of(effect, call));
  return run.home->objects(type_of(owner))
      .recent.is_from_run(type_of(owner), call.number(effect.object_argument));
}

bool keep_to_objects_from_runs(const Call& call, Run& run, const Effect& effect) {
  if (!goes_by_first_target(effect)) return false;
  Context& context = *run.home;
  const BindingPoint point =
      *known_binding_point(context, table::kSettings[effect.setting].owner, target_of(effect, call));
  if (context.changes.known_value_of(point.setting, point.unit) != nullptr) return true;
  Record& record = *run.log.find(point.setting, {point.unit});
  if (record.binds == Binds::anything) {
    record.binds = Binds::from_runs;
    context.upsets.note_of_state();  // The repetitions of its binds do not check that yet.
  }
  return record.binds == Binds::from_runs;
}

// Once a buffer is deleted, GL rejects the edits.
[[gnu::noinline]] void check_bound_object(const Call& call, Record& record) {
  const ObjectType type = call.behaviour.object_type;
  Context& context = call.context();
  if (call.behaviour.role == Role::bind
          ? context.objects(type).recent.is_from_run(type, call.number(1))
          : call.behaviour.role == Role::delete_many && type == ObjectType::buffer)
    return;
  record.binds = Binds::others_too;
  context.upsets.note_of_state();
}

// A bind that GL rejected would leave the host's object there, so the driver must have taken each at that
// target.
bool script_own_edit(const Call& call, Run& run, const Effect& effect, Line& line) {
  Context& context = *run.home;
  const Owner owner = table::kSettings[effect.setting].owner;
  if (!is_shared(owner) || !goes_by_first_target(effect)) return false;
  const std::optional<GLuint> bound = bound_in_run(context, owner, target_of(effect, call));
  const std::optional<BindingPoint> point = known_binding_point(context, owner, target_of(effect, call));
  Line* const bind = bound && point ? last_line_to_write(*run.draft, *point) : nullptr;
  if (bind == nullptr || bind->role() != Role::bind) return false;
  bind->repetition.require_noted(context.share->objects.recent, type_of(owner),
                                 RecentObjects::from_run_and_bound(point->setting));
  line.need(Line::Needs::selectors);
  line.repetition.require_first_argument(call.number(0));
  return bind->repetition.has_its_notes(bind->words[1]);
}

}  // namespace glstatewatch
