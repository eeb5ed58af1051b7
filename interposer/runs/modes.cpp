#include "runs/modes.hpp"

#include <algorithm>

namespace glstatewatch {
namespace {

std::uint32_t first_argument_of(const Record& record) {
  return static_cast<std::uint32_t>(record.repeats->last().words[0]);
}

bool binds_live_array(Context& context, const Record& record) {
  return record.repeats->last().role() != Role::delete_many &&
         (first_argument_of(record) == 0 ||
          context.containers.recent.is_alive(ObjectType::vertex_array, first_argument_of(record)));
}

// Whether the record's last call decides on its value, with arguments that the stubs can check. Where it says
// what other writes reach, GL must surely accept it.
bool is_decisive(Context& context, const Record& record) {
  if (record.merges != Action::write || !record.repeats->each_replaces_the_last()) return false;
  if (is_plain_selector(record.setting))
    return sure_values_of(record.setting, context.gl()).has(first_argument_of(record));
  if (record.setting == kVertexArrayBinding) return binds_live_array(context, record);
  const std::span<const Parameter> parameters = record.repeats->last().source.function->parameters();
  return parameters.size() <= 2 && std::ranges::all_of(parameters, [](const Parameter& each) {
           return each.form == Form::token || each.form == Form::uint32;
         });
}

// A record adds this to the mode, times its last call's first argument plus one.
std::uint64_t factor_of(const Record& record) {
  const Repeats::Brief& last = record.repeats->last();
  const Function& function = *last.source.function;
  const std::uint32_t second =
      function.parameter_slice.count == 2 ? static_cast<std::uint32_t>(last.words[1]) : 0;
  return mix(mix(record.position + 1, std::uint64_t{function.name_offset} << 32U), second) | 1U;
}

}  // namespace

bool Modes::enlist(Context& context, Record& record) {
  if (steers(context, record)) return true;
  if (std::exchange(stretch_, context.changes.stretch()) != context.changes.stretch()) count_ = 0;
  if (count_ == members_.size()) return false;
  members_[count_++] = {record.position, 0};
  record.steers_in = stretch_;
  context.upsets.note_of_state();  // Its repetitions leave the mode as it is.
  return true;
}

[[gnu::noinline, gnu::flatten]] void Modes::turn(Context& context, TouchLog& log,
                                                 std::span<Record* const> records) {
  const Arming& arming = *glstatewatch_arming;
  mode_before_ = 0;
  const auto decides = [&](const Record* each) {
    return !steers(context, *each) || is_decisive(context, *each);
  };
  if (arming.key == 0 || !std::ranges::all_of(records, decides)) return context.upsets.note_of_state();
  // No mode comes again after an upset, but its repetitions take the same places.
  std::uint64_t mode = mix(arming.key, context.upsets.of_state) * (Repetitions::kMask + 1);
  for (const Member& member : members_in(context)) {
    const Record& record = log.records()[member.position];
    if (record.merges_in == stretch_)
      mode += factor_of(record) * (first_argument_of(record) + std::uint64_t{1});
  }
  catch_up(context, log);
  mode_before_ = std::exchange(arming.mode, mode);
  arming.mode_seen = now_ = mode;
  context.upsets.note_turn();
}

void Modes::repeat_turn(Context& context, std::span<Record* const> records, Repetition& repetition) const {
  std::uint64_t factor = 0;
  for (const Record* record : records) {
    if (!steers(context, *record)) continue;
    const Repeats::Brief& last = record->repeats->last();
    factor += factor_of(*record);
    if (last.source.function->parameter_slice.count == 2)
      repetition.require_second_argument(static_cast<std::uint32_t>(last.words[1]));
    if (is_plain_selector(record->setting)) {
      const SureValues sure = sure_values_of(record->setting, context.gl());
      repetition.require_first_argument_from(sure.lowest, sure.above);
    }
    if (record->setting == kVertexArrayBinding) repetition.require_first_argument(first_argument_of(*record));
  }
  repetition.turn(mode_before_, glstatewatch_arming->mode - (factor * first_argument_of(*records.front())),
                  factor);
  context.upsets.note_turns_in_stubs();
}

void Modes::catch_up(Context& context, TouchLog& log) {
  for (Member& member : members_in(context)) {
    const Record& record = log.records()[member.position];
    if (record.merges_in != stretch_ ||
        std::exchange(member.writes_seen, record.repeats->serial()) == record.repeats->serial())
      continue;
    StateChanges& changes = context.changes;
    const bool is_write = record.merges == Action::write;
    const bool binds_array =
        is_write && record.setting == kVertexArrayBinding && binds_live_array(context, record);
    if (!binds_array || first_argument_of(record) == 0 || !changes.is_watched_only_for_zero(record.setting))
      changes.note(record.setting);
    if (binds_array) changes.know_as(record.setting, first_argument_of(record));
    if (is_write) note_selection(context, record.setting, first_argument_of(record));
  }
}

}  // namespace glstatewatch
