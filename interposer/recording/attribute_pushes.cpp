#include "recording/attribute_pushes.hpp"

#include <algorithm>

#include "recording/tracker.hpp"

namespace glstatewatch {
namespace {

struct Push {
  Repeats::Brief call;
  std::uint64_t at;  // By Context::epoch.
};

struct OpenPushes {
  std::uint64_t run = 0;                    // Its serial number.
  std::array<std::vector<Push>, 2> stacks;  // Server, client.
};

std::uint32_t bits_of(const table::Setting& setting, bool client) {
  return client ? setting.client_attribute_bits : setting.attribute_bits;
}

bool is_of_client(Role role) {
  return role == Role::push_client_attributes || role == Role::pop_client_attributes;
}

std::vector<Push>& open_pushes(Run& run, Role role) {
  auto& open = data_of<OpenPushes>(run);
  if (std::exchange(open.run, run.serial) != run.serial) {
    for (auto& stack : open.stacks) stack.clear();
  }
  return open.stacks[is_of_client(role) ? 1 : 0];
}

void note_push(Run& run, const Repeats::Brief& push) {
  open_pushes(run, push.role()).push_back({push, ++run.home->epoch});
  run.ever_pushed[is_of_client(push.role()) ? 1 : 0] |= static_cast<std::uint32_t>(push.words[0]);
}

// A push may have failed, or have come from a list.
bool pops_own_push(Run& run, Role role) {
  const Context& context = *run.home;
  const table::Row& row =
      table::row_of(is_of_client(role) ? Id::client_attrib_stack_depth : Id::attrib_stack_depth);
  const std::size_t open = open_pushes(run, role).size();
  const Record* depth = run.log.find(row.setting, {});
  return depth != nullptr && depth->read && open != 0 &&
         (context.readable() ? context.gl().integer(row.token_value) : *run.log.latest(*depth)) ==
             *run.log.before(*depth) + open;
}

bool may_resume_tracking(Run& run) {
  return std::ranges::any_of(std::array{Id::color_material, Id::color_material_face}, [&](Id id) {
    const Record* record = run.log.find(table::setting_of(id), {});
    return record != nullptr && record->read;
  });
}

bool follows_colour(const table::Setting& setting, std::size_t /*number*/) {
  return setting.between_begin_end && setting.phase == table::Phase::dependent;
}

// A pop of the run's own push can change only what the run has changed since, and the materials that follow
// the colour.
void pop_attributes(Call& call, Run& run, table::Units& units) {
  const Role role = call.behaviour.role;
  Tracker tracker(call, run, units);
  if (pops_own_push(run, role)) {
    // Drivers restore more than the specification lists.
    tracker.disturb_known();
    if (may_resume_tracking(run))
      for_each_setting(follows_colour, [&](SettingNumber number) { tracker.disturb(number); });
  } else {
    if (run.draft != nullptr) run.draft->is_spoilt = true;
    for_each_setting(
        [&](const table::Setting& each, std::size_t) { return bits_of(each, is_of_client(role)) != 0; },
        [&](SettingNumber number) { tracker.disturb(number); });
  }
  if (auto& open = open_pushes(run, role); !open.empty()) open.pop_back();
}

// What the push has saved, and the run has written since, was last changed by the pop, if at all.
void pop_as_followed(Run& run, const Repeats::Brief& pop) {
  std::vector<Push>& open = open_pushes(run, pop.role());
  const CallRef call = run.log.in_full(pop);
  for (Record& record : run.log.records()) {
    if (!record.read || record.merged_at < open.back().at ||
        (bits_of(record.about(), is_of_client(pop.role())) & open.back().call.words[0]) == 0)
      continue;
    run.log.end_repeats(record);
    for (Mark& mark : run.log.marks(record)) {
      mark.pending = call;
      mark.pending_action = Action::disturb;
    }
  }
  open.pop_back();
}

}  // namespace

void push_or_pop(Call& call, table::Units& units) {
  const Role role = call.behaviour.role;
  Run* run = call.thread.run;
  if (run == nullptr || call.context().inside_begin() || (!is_of_client(role) && !call.context().executes()))
    return;
  if (pops_attributes(role)) return pop_attributes(call, *run, units);
  note_push(*run, {{&call.function, &call.stack(), {.behaviour = call.behaviour_number}}, {call.number(0)}});
}

void push_or_pop_as_followed(Run& run, const Line& line) {
  if (pushes_attributes(line.role())) note_push(run, {line.repetition.source, line.words});
  if (pops_attributes(line.role())) pop_as_followed(run, {line.repetition.source, line.words});
}

const Repeats::Brief* open_push_of(const Run& run, const table::Setting& setting) {
  const auto* state = run.attachments.find<OpenPushes>();
  if (state == nullptr || state->run != run.serial) return nullptr;
  for (const Push& each : state->stacks[0] | std::views::reverse) {
    if ((each.call.words[0] & setting.attribute_bits) != 0) return &each.call;
  }
  return nullptr;
}

}  // namespace glstatewatch
