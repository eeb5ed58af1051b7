#include "recording/legacy.hpp"

#include "recording/changes/current_values.hpp"
#include "recording/errors.hpp"
#include "recording/tracker.hpp"

namespace glstatewatch {
namespace {

constexpr GLenum kLastPrimitiveMode = GL_PATCHES;

bool is_past_first_primitive(const Run& run) {
  return CurrentValues::were_read_for(run) && !run.checks_each_call;
}

// Whether a colour changes the material cannot be asked after the glBegin.
void read_colour_material(Context& context) {
  context.changes.value_of(context.gl(), table::setting_of(Id::color_material));
}

// They learn what they have written from this run's log, should it leave the glBegin open.
void read_for_outer_runs(const Thread& thread, Run& run, table::Units& units) {
  const table::Driver& driver = run.home->gl();
  for (const auto& outer : thread.open_runs()) {
    if (outer.get() == &run || outer->home != run.home) continue;
    for (const Record& record : outer->log.records()) {
      if (record.unsettled && record.about().between_begin_end)
        run.log.prime(driver, units, run.log.record(driver, record.setting, record.place));
    }
  }
}

// Nothing can be read until the matching end, so all that the run has done so far is read now.
void before_unreadable(Call& call, table::Units& units, bool whole_context) {
  Run* run = call.thread.run;
  if (run == nullptr || !call.context().readable()) return;
  if (whole_context) {
    Tracker tracker(call, *run, units);
    for_each_setting([](const table::Setting& each, std::size_t) { return each.owner == Owner::context; },
                     [&](SettingNumber number) { tracker.prime(number); });
  } else {
    data_of<CurrentValues>(call.context()).read_ahead(*run, units);
    if (call.thread.depth > 1) read_for_outer_runs(call.thread, *run, units);
  }
  units.put_back();
  collect_errors(call.thread);
  run->log.settle_all(call.context().gl());
  read_colour_material(call.context());
}

// The call is settled, so nothing else keeps the getters from the stubs and from errno.
[[gnu::noinline]] bool peek_at_writes(Thread& thread, Run& run) {
  const Arming* const arming = std::exchange(glstatewatch_arming, &kNothingArmed);
  const int program_errno = *thread.errno_at;
  const bool is_enough = run.log.peek(*run.home);
  *thread.errno_at = program_errno;
  glstatewatch_arming = arming;
  return is_enough;
}

// After settling, which would otherwise find this call to have changed nothing.
void touch_flag(Call& call, table::Units& units, SettingNumber setting) {
  if (call.thread.run != nullptr)
    Tracker(call, *call.thread.run, units).touch(setting, {0, 1}, {}, Action::write);
}

void set_inside_begin(Call& call, table::Units& units, bool opens) {
  Context& context = call.context();
  if (context.list) context.list->note(opens);
  if (!context.executes()) return;
  touch_flag(call, units, inside_begin_setting());
  context.began = opens;
}

void new_list(Call& call, table::Units& units) {
  Context& context = call.context();
  const GLenum mode = call.number(1);
  if (!context.readable() || call.number(0) == 0 || (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE))
    return;
  before_unreadable(call, units, true);
  touch_flag(call, units, table::setting_of(Id::list_index));
  context.list = CompilingList{call.number(0), mode == GL_COMPILE_AND_EXECUTE, {}};
}

void end_list(Context& context) {
  if (!context.list || context.inside_begin()) return;
  const CompilingList list = *std::exchange(context.list, {});
  ShareGroup& share = *context.share;
  const std::scoped_lock lock(share.lists_mutex);
  share.list_opens.erase(list.name);
  if (!list.opens) return;
  share.list_opens[list.name] = *list.opens;
  share.has_unbalanced_lists = true;
}

// The names that glCallLists takes, as far as their type is a plain integer.
std::vector<GLuint> called_lists(const Call& call) {
  if (call.behaviour.role == Role::call_list) return {call.number(0)};
  const Context& context = call.context();
  const GLuint base = context.inside_begin() ? 0 : context.gl().integer(GL_LIST_BASE);
  std::vector<GLuint> names;
  for (GLsizei i = 0; i < static_cast<GLsizei>(call.number(0)) && call.word(2) != 0; ++i) {
    const GLenum type = call.number(1);
    if (type == GL_UNSIGNED_BYTE) names.push_back(base + call.pointer<const GLubyte>(2)[i]);
    if (type == GL_UNSIGNED_SHORT) names.push_back(base + call.pointer<const GLushort>(2)[i]);
    if (type == GL_UNSIGNED_INT || type == GL_INT) names.push_back(base + call.pointer<const GLuint>(2)[i]);
  }
  return names;
}

struct SetByLists {
  std::optional<std::uint32_t> compiled_calls;
  std::vector<SettingNumber> settings;
};

std::span<const SettingNumber> settings_of_lists(Context& context) {
  auto& known = data_of<SetByLists>(context);
  ShareGroup& share = *context.share;
  if (known.compiled_calls == share.compiled_calls.load(std::memory_order_relaxed)) return known.settings;
  const std::scoped_lock lock(share.lists_mutex);
  known = {share.compiled_calls.load(), {}};
  // The lists of glXUseXFont move the raster position, and are compiled where no hook sees them.
  for_each_setting(
      [&](const table::Setting& each, std::size_t number) {
        return (share.set_by_lists[number] || number == table::setting_of(Id::current_raster_position)) &&
               !each.needs_hooks;
      },
      [&](SettingNumber number) { known.settings.push_back(number); });
  return known.settings;
}

// Nothing is read between calls of one list from one place. Returns whether this one upsets nothing.
bool disturb_by_list(Call& call, Run& run, table::Units& units) {
  Context& context = call.context();
  Tracker tracker(call, run, units);
  const std::uint64_t stretch = context.changes.stretch();
  const auto is_pending = [&](const Mark& mark) {
    return call.behaviour.role == Role::call_list && mark.pending && mark.pending->stack == &call.stack() &&
           static_cast<GLuint>(mark.pending->arguments.argument(0, 0).value_or(0)) == call.number(0);
  };
  ++context.lists_called;
  bool is_calm = true;
  for (const SettingNumber number : settings_of_lists(context)) {
    const table::Setting& setting = table::kSettings[number];
    if (run.reads_each_write || run.checks_each_call || setting.owner != Owner::context ||
        setting.spread == table::Spread::fan_out) {
      tracker.disturb(number);
      is_calm = false;
      continue;
    }
    is_calm = !context.changes.note(number) && is_calm;
    const Indices all = all_indices(context.gl(), number);
    for (std::uint32_t index = all.first; index < all.end; ++index) {
      Record& record = run.log.record(context.gl(), number, {index});
      if (record.announced_in == stretch && record.unsettled && record.merges_in == 0 &&
          is_pending(run.log.marks(record)[0]))
        continue;
      record.announced_in = stretch;
      tracker.touch(number, {index, index + 1}, {}, Action::disturb);
      is_calm = false;
    }
  }
  return is_calm;
}

void call_lists(Call& call, table::Units& units) {
  Context& context = call.context();
  ShareGroup& share = *context.share;
  std::optional<bool> opens;
  if (share.has_unbalanced_lists) {
    const std::vector<GLuint> names = called_lists(call);
    const std::scoped_lock lock(share.lists_mutex);
    for (const GLuint name : names) {
      if (const auto found = share.list_opens.find(name); found != share.list_opens.end())
        opens = found->second;
    }
  }
  if (opens.value_or(false) && context.executes()) before_unreadable(call, units, false);
  if (call.thread.run != nullptr) disturb_by_list(call, *call.thread.run, units);
  if (opens) set_inside_begin(call, units, *opens);
}

void begin_conditional(Call& call) {
  Context& context = call.context();
  const GLenum mode = call.number(1);
  const bool known_mode = mode >= GL_QUERY_WAIT && mode <= GL_QUERY_BY_REGION_NO_WAIT_INVERTED;
  if (context.conditional_query == 0 && known_mode && !context.inside_begin() &&
      exists(context.gl(), ObjectType::query, call.number(0))) {
    context.conditional_query = call.number(0);
  }
}

// A name that was never generated is rejected.
void bind_pipeline(Context& context, GLuint name) {
  if (name == 0 || context.containers.find(ObjectType::program_pipeline, name).origin)
    context.pipeline = name;
}

// Notes what a call that is being compiled will write when the list is called.
void note_compiled(Call& call) {
  const Context& context = call.context();
  const std::scoped_lock lock(context.share->lists_mutex);
  std::bitset<table::kAllSettings>& written = context.share->set_by_lists;
  const std::bitset<table::kAllSettings> before = written;
  const auto note = [&](const Effect& effect) {
    if (is_write(effect.action) && table::kSettings[effect.setting].owner != Owner::vertex_array)
      written.set(effect.setting);
  };
  data_of<EffectFinder>(call.thread).for_each(call, context.gl(), note);
  // The matrix mode may be another when the list is called.
  for (const Effect& effect : effects_in(call.behaviour.unkeyed)) {
    if (effect.tests[0].argument == kMatrixMode) note(effect);
  }
  if (call.behaviour.role == Role::pop_attributes) {
    for_each_setting([](const table::Setting& each, std::size_t) { return each.attribute_bits != 0; },
                     [&](SettingNumber number) { written.set(number); });
  }
  if (written != before) ++context.share->compiled_calls;
}

}  // namespace

void Legacy::ask(Thread& thread, Needs& needs) {
  const Context& context = *thread.context;
  if (context.list) needs.add_every_gl_call();
  needs.add({Role::new_list, Role::end_list, Role::begin_conditional, Role::end_conditional});
  if (context.gl().hides_pipeline) needs.add({Role::bind_pipeline});
  needs.add({Role::start_tiling, Role::end_tiling});
  needs.add_if_hooked({Role::begin, Role::end});
  if (thread.run != nullptr || context.share->has_unbalanced_lists)
    needs.add({Role::call_list, Role::call_lists});
  if (thread.run == nullptr) return;
  needs.add({Role::begin, Role::push_attributes, Role::pop_attributes, Role::push_client_attributes,
             Role::pop_client_attributes});
}

// A run's later primitives leave the current values unread: asking for one would flush the vertices so far.
bool Legacy::on(const SettledCall& event) {
  Call& call = event.call;
  Context& context = call.context();
  const Role role = call.behaviour.role;
  if ((role != Role::begin && role != Role::end) || context.list || !context.gl().compatibility) return false;
  if (role == Role::begin) {
    Run* run = call.thread.run;
    if (context.began || call.number(0) > kLastPrimitiveMode ||
        (run != nullptr &&
         (!is_past_first_primitive(*run) ||
          context.changes.known_value_of(table::setting_of(Id::color_material)) == nullptr ||
          (!run->log.is_settled_but_for_late() && !peek_at_writes(call.thread, *run)))))
      return false;
  }
  context.began = role == Role::begin;
  return true;
}

bool Legacy::on(const RepeatingCall& event) {
  Repetition& repetition = event.repetition;
  repetition.began_before = !repetition.began_after;
  if (event.call.behaviour.role == Role::end) return true;
  repetition.require_first_argument(event.call.number(0));
  return event.call.thread.run->log.needs_no_peek();
}

[[gnu::noinline]] bool Legacy::on(const RoutineCall& event) {
  Call& call = event.call;
  Context& context = call.context();
  Run* run = call.thread.run;
  if (calls_lists(call.behaviour.role) && run != nullptr && context.readable() &&
      context.gl().compatibility && !context.share->has_unbalanced_lists) {
    table::Units units(context.gl());
    if (disturb_by_list(call, *run, units)) ++call.calm_steps;
    return true;
  }
  if ((pushes_attributes(call.behaviour.role) || pops_attributes(call.behaviour.role)) &&
      context.readable() && context.gl().compatibility) {
    table::Units units(context.gl());
    push_or_pop(call, units);
    // Trying a getter for the first time collects them.
    if (!context.errors.empty()) call.note_changed_needs();
    return true;
  }
  if (call.behaviour.role == Role::begin && run != nullptr && context.readable() &&
      is_past_first_primitive(*run)) {
    if (!run->log.is_settled_but_for_late())
      run->log.settle_all(context.gl(), &context.changes, TouchLog::Late::left);
    read_colour_material(context);
  }
  return on(SettledCall{call});
}

bool Legacy::on(const ScriptedCall& event) {
  const Role role = event.call.behaviour.role;
  if (pushes_attributes(role)) event.line.repetition.require_first_argument(event.call.number(0));
  return (pushes_attributes(role) || pops_attributes(role)) &&
         event.line.repetition.source.function != nullptr;
}

void Legacy::on(const RunJudged& event) {
  if (event.thread.context == event.run.home && CurrentValues::were_read_for(event.run))
    data_of<CurrentValues>(*event.run.home).note_run(event.run);
}

void Legacy::on(const BeforeCall& event) {
  Call& call = event.call;
  Context& context = call.context();
  if (context.list) note_compiled(call);
  if (context.inside_begin() && call.thread.run != nullptr) call.thread.run->log.settle_as_peeked();
  table::Units units(context.gl());
  const Role role = call.behaviour.role;
  if (role == Role::begin_conditional && context.executes()) begin_conditional(call);
  if (role == Role::end_conditional && context.executes()) context.conditional_query = 0;
  if (role == Role::start_tiling || role == Role::end_tiling) context.tiling = role == Role::start_tiling;
  if (role == Role::bind_pipeline) bind_pipeline(context, call.number(0));
  if (!context.gl().compatibility) return;
  switch (role) {
    case Role::begin:
      if (call.number(0) > kLastPrimitiveMode) return;
      before_unreadable(call, units, false);
      return set_inside_begin(call, units, true);
    case Role::end:
      return set_inside_begin(call, units, false);
    case Role::new_list:
      return new_list(call, units);
    case Role::end_list:
      return end_list(context);
    case Role::call_list:
    case Role::call_lists:
      return call_lists(call, units);
    case Role::push_attributes:
    case Role::push_client_attributes:
    case Role::pop_attributes:
    case Role::pop_client_attributes:
      return push_or_pop(call, units);
    default:
      return;
  }
}

}  // namespace glstatewatch
