// The settings that each behaviour can inherit in one context, and which of them need another look. What a
// look concludes holds from run to run, until the setting or one of its gates changes.
#pragma once

#include <memory>
#include <vector>

#include "analyses/inheritance/gate_states.hpp"
#include "analyses/reading/gates.hpp"
#include "calls/setting_set.hpp"

namespace glstatewatch {

// Nearly all state is at its default, so this holds just enough to see that with few cache misses.
struct Candidate {
  const Effect* effect;
  table::Reader read;  // Null where it is not that simple.
  std::array<Word, 4> initial;
  SettingNumber setting;
  SettingNumber enable;  // One that must be on, or the setting itself.
  table::Condition condition;
  bool in_vertex_array;
  std::uint32_t findings = 0;  // Tells which it makes, while it is `standing`.
};

enum class Conclusion : std::uint8_t {
  none,
  initial,          // Whatever its gates are.
  unread,           // Whatever its value is.
  initial_if_read,  // At the indices that are.
  standing,         // Every run that does not set it inherits it.
};

struct Inheritable {
  // Equal for calls that read the same settings. 0 where more than the arguments decides.
  [[nodiscard]] std::uint64_t key_of(const Call& call) const {
    if (reads_pixels && call.behaviour.pixels_argument != kNoArgument &&
        call.word(call.behaviour.pixels_argument) == 0)
      return 0;
    std::uint64_t key = 1;
    for (std::uint32_t left = tested_arguments; left != 0; left &= left - 1)
      key = mix(key, call.number(std::countr_zero(left)));
    return tests_matrix_mode ? 0 : key;
  }

  [[nodiscard]] bool has_other_arguments(const Call& call) const {
    return depends_on_arguments && (searched_with == 0 || key_of(call) != searched_with);
  }

  std::uint64_t due_in = 0;  // A stretch.
  bool any_due = false;
  bool depends_on_arguments = false;
  bool reads_pixels = false;
  bool tests_matrix_mode = false;
  std::uint32_t tested_arguments = 0;  // A bit for each.
  std::uint64_t searched_with = 0;     // The key of the last call.
  SettingSet due;                      // Not looked at in that stretch, since a gate last changed.
  SettingSet open;                     // Not concluded, or standing.
  SettingSet standing;
  SettingSet rests_on_value;
  SettingSet rests_on_gates;
  SettingSet touched;  // Those that UntouchedDefaults does not rule out.
  SettingSet all;
  std::vector<Candidate> candidates;  // By setting.
  std::array<Slice, table::kAllSettings> of_setting{};
};

bool can_inherit(const Behaviour& behaviour);

class Candidates {
 public:
  [[nodiscard]] bool has_any_due(const Call& call) const {
    const StateChanges& changes = call.context().changes;
    const Inheritable* known = by_behaviour_[call.behaviour_number].get();
    return known == nullptr || known->any_due || known->due_in != changes.stretch() || changes.any() ||
           known->has_other_arguments(call);
  }

  // For a call that has been searched. False if the stubs cannot check those that decide what it reads.
  bool require_arguments(const Call& call, Repetition& repetition) const {
    const Inheritable* known = by_behaviour_[call.behaviour_number].get();
    if (known == nullptr) return false;
    if (known->depends_on_arguments) repetition.require_first_argument(call.number(0));
    return known->tested_arguments <= 1 && !known->reads_pixels && !known->tests_matrix_mode;
  }

  [[nodiscard]] bool may_depend_on_arguments(std::uint16_t behaviour) const {
    return !by_behaviour_[behaviour] || by_behaviour_[behaviour]->depends_on_arguments;
  }

  // Those on which its conclusions rest.
  void add_deciding_values(std::uint16_t behaviour, SettingSet& settings) const;

  // An audit relies on no hook, and so on no conclusion.
  Inheritable& of(const Call& call, bool audited);

  // Before a look that asks any. One that has changed matters again only then.
  void watch_gates(StateChanges& changes);

  static void conclude(Inheritable& inheritable, SettingNumber setting, Conclusion conclusion,
                       StateChanges& changes);

  Gates::Inputs inputs;
  GateStates gate_states;

 private:
  void take_in_changes(Context& context, bool audited);
  void start_over(Context& context);

  std::uint32_t version_ = 0;  // Of UntouchedDefaults.
  SettingSet unwatched_gates_;
  std::vector<Inheritable*> in_use_;
  std::array<std::unique_ptr<Inheritable>, kBehaviourCount> by_behaviour_;
};

}  // namespace glstatewatch
