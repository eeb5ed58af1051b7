#include "recording/shortcuts/merging.hpp"

#include <algorithm>
#include <array>

namespace glstatewatch {
namespace {

constexpr std::size_t kMostMerged = 8;

// The records that a call's writes reach.
class Merger {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the first `count_` records are read.
  Merger(Call& call, Run& run) : call_(call), run_(run), log_(run.log), context_(*run.home) {}

  // Saves are noted on the way, which does no harm if they are again.
  bool find_records(const Shortcut& shortcut) {
    stack_ = call_.familiar_stack();
    if (stack_ == nullptr || context_.list) return false;
    if (const auto parts = parts_in_known_matrix_mode(shortcut); !parts.empty())
      return !context_.began &&
             std::ranges::all_of(parts, [&](const Shortcut::Part& each) { return take(each); });
    bool any = false;
    for (const Shortcut::Part& part : shortcut.parts) {
      if (context_.inside_begin() && !(part.between_begin_end && is_write(part.action))) return false;
      const std::optional<bool> passes = passes_known_tests(*part.effect);
      if (!passes || (*passes && !take(part))) return false;
      any = any || *passes;
    }
    return any;
  }

  void merge(const Signature& signature) {
    if (pushed_ != nullptr) log_.note_push(*pushed_);
    if (popped_ != nullptr) TouchLog::note_pop(*popped_, call_.function);
    bool turns = false;
    for (Record* record : records()) {
      record->merged_at = context_.epoch;
      turns |= note_merged_change(call_, run_, *record);
      record->repeats->add(call_.frame, call_.function, signature, *stack_);
    }
    if (turns) run_.modes.turn(context_, log_, records());
  }

  [[nodiscard]] std::span<Record* const> records() const { return {records_.data(), count_}; }

  // Empty where it would take a getter.
  [[nodiscard]] std::optional<bool> passes_known_tests(const Effect& effect) const {
    for (const Test& test : effect.tests) {
      if (test.argument == kNoArgument) break;
      const GLuint* mode = context_.changes.known_value_of(table::setting_of(Id::matrix_mode));
      if (test.argument == kMatrixMode && mode == nullptr) return std::nullopt;
      const std::uint32_t value = test.argument == kMatrixMode ? *mode : call_.number(test.argument);
      if (!test.is_passed_by(value)) return false;
    }
    return true;
  }

  // Null unless it is one record that the log has, with every index of that.
  Record* record_of(const Shortcut::Part& part) {
    const Effect& effect = *part.effect;
    table::Place place;
    if (part.owner != Owner::context) {
      const GLuint* array = context_.changes.known_value_of(table::setting_of(Id::vertex_array_binding));
      if (part.owner != Owner::vertex_array || effect.object != ObjectFrom::bound || array == nullptr)
        return nullptr;
      place.object = *array;
    }
    if (part.reach == Shortcut::Reach::more) return nullptr;
    if (part.reach == Shortcut::Reach::by_argument) {
      place.index = call_.number(effect.index_argument) - effect.index_base;
      if (!all_indices(context_.gl(), part.setting).contains(place.index)) return nullptr;
    } else if (part.per_unit) {
      const GLuint* active = context_.changes.known_value_of(kActiveUnit);
      if (active == nullptr) return nullptr;
      place.index = *active - GL_TEXTURE0;
    }
    return log_.find(part.setting, place);
  }

 private:
  [[nodiscard]] std::span<const Shortcut::Part> parts_in_known_matrix_mode(const Shortcut& shortcut) const {
    const GLuint* mode = context_.changes.known_value_of(table::setting_of(Id::matrix_mode));
    if (mode == nullptr || *mode - GL_MODELVIEW >= shortcut.in_matrix_mode.size()) return {};
    return shortcut.in_matrix_mode[*mode - GL_MODELVIEW];
  }

  // Where the matrix was saved no finding names its last writer, so a pop may count as one.
  bool may_join(const Shortcut::Part& part, const Record& record) {
    if (record.merges_in != context_.changes.stretch() || record.merges_from != stack_->caller() ||
        record.binds == Binds::from_runs || record.sure_binds == SureBinds::all)
      return false;
    if (part.action == Action::write) return record.merges == Action::write;
    const Mark& mark = log_.marks(record)[0];
    if (record.merges == Action::write) return part.stacks_matrix && mark.unsaved == 0;
    return record.merges == part.action && mark.pending->function == &call_.function;
  }

  bool take(const Shortcut::Part& part) {
    if (part.action == Action::save_whole) {
      log_.save_rows(part.setting, part.effect->rows);
      if (!part.stacks_matrix) return true;
    }
    Record* record = record_of(part);
    if (record == nullptr) return false;
    if (part.action == Action::save) {
      if (record->about().spread == table::Spread::fan_out) return false;
      log_.marks(*record)[0].saved |= part.effect->rows;
    }
    if (part.stacks_matrix) (is_save(part.action) ? pushed_ : popped_) = record;
    if (is_save(part.action)) return !part.stacks_matrix || TouchLog::knows_blame_before_push(*record);
    if (count_ == records_.size() || !may_join(part, *record)) return false;
    records_[count_++] = record;
    return true;
  }

  Call& call_;
  Run& run_;
  TouchLog& log_;
  Context& context_;
  const Stack* stack_ = nullptr;
  Record* pushed_ = nullptr;
  Record* popped_ = nullptr;
  std::size_t count_ = 0;
  std::array<Record*, kMostMerged> records_;
};

// Those that say whether the effect applies, and to which index. False if the stubs cannot check them.
bool require_deciding_arguments(const Call& call, const Shortcut::Part& part, Repetition& repetition) {
  const Effect& effect = *part.effect;
  const std::uint8_t index = part.reach == Shortcut::Reach::by_argument ? effect.index_argument : kNoArgument;
  for (const std::uint8_t argument : {effect.tests[0].argument, effect.tests[1].argument, index}) {
    if (argument == kNoArgument || argument == kMatrixMode) continue;
    if (!is_checked_by_stubs(call.behaviour, argument)) return false;
    argument == 0 ? repetition.require_first_argument(call.number(0))
                  : repetition.require_second_argument(call.number(1));
  }
  return true;
}

}  // namespace

[[gnu::noinline, gnu::flatten]] bool merge_each_part(Call& call, Run& run, const Shortcut& shortcut) {
  Merger merger(call, run);
  if (!merger.find_records(shortcut)) return false;
  merger.merge(shortcut.signature);
  return true;
}

bool repeat_writes(Call& call, Run& run, std::span<Record* const> records, Repetition& repetition) {
  Context& context = *run.home;
  bool turns = false;
  for (const Record* record : records) {
    if (!repetition.add_to(*record->repeats)) return false;
    if (Modes::steers(context, *record) && run.modes.has_turned()) {
      turns = true;
    } else if (!Modes::steers(context, *record) &&
               context.changes.is_watched_only_for_zero(record->setting) &&
               context.changes.known_value_of(record->setting) == nullptr) {
      repetition.require_first_argument_from(1, UINT32_MAX - 1);
    } else if (Modes::steers(context, *record) || context.changes.is_relied_on(record->setting)) {
      // Then it has changed nothing, which the next must not either.
      repetition.require_first_argument(call.number(0));
    }
  }
  if (turns) run.modes.repeat_turn(context, records, repetition);
  return repetition.keep_arguments_of({&call.function, call.known_stack(), call.shortcut->signature});
}

bool repeat_merged_parts(Call& call, Run& run, const Shortcut& shortcut, Repetition& repetition) {
  Merger merger(call, run);
  if (!merger.find_records(shortcut)) return false;
  for (const Shortcut::Part& part : shortcut.parts) {
    if (part.stacks_matrix || !require_deciding_arguments(call, part, repetition)) return false;
  }
  return merger.records().empty() || repeat_writes(call, run, merger.records(), repetition);
}

bool list_touches(Call& call, Run& run, std::span<const Shortcut::Part> parts, Line& line) {
  Merger merger(call, run);
  for (const Shortcut::Part& part : parts) {
    const Effect& effect = *part.effect;
    const std::optional<bool> passes = merger.passes_known_tests(effect);
    if (!passes || !require_deciding_arguments(call, part, line.repetition)) return false;
    if (std::ranges::count(effect.tests, kMatrixMode, &Test::argument) != 0)
      line.need(Line::Needs::selectors);
    if (!*passes) continue;
    if (part.per_unit) line.need(Line::Needs::selectors);
    Touch touch{part.setting,      0, effect.rows, part.action, part.per_unit, part.accumulates,
                part.stacks_matrix};
    if (part.action != Action::save_whole || part.stacks_matrix) {
      const Record* record = merger.record_of(part);
      if (record == nullptr || record->read_at_once == nullptr || record->per_unit != part.per_unit ||
          part.action == Action::write_some ||
          (part.action == Action::save && record->about().spread == table::Spread::fan_out))
        return false;
      touch.index = static_cast<std::uint16_t>(record->place.index);
    }
    if (!line.add(touch)) return false;
  }
  return true;
}

}  // namespace glstatewatch
