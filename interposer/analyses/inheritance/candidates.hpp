// The effects by which each behaviour can inherit state in one context.
#pragma once

#include <optional>
#include <vector>

#include "analyses/inheritance/untouched_defaults.hpp"
#include "driver.hpp"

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
  // How many more are ruled out whenever no unit is sampled, or by their vertex array.
  std::uint16_t family_follows;
};

struct Inheritable {
  std::vector<Candidate> candidates;
  std::vector<Candidate> touched;  // Those that UntouchedDefaults does not rule out.
  std::uint32_t version = 0;
  bool depends_on_arguments = false;
};

bool can_inherit(const Behaviour& behaviour);

class Candidates {
 public:
  const Inheritable& of(std::uint16_t behaviour, const table::Driver& driver);

  UntouchedDefaults untouched;

 private:
  std::vector<std::optional<Inheritable>> by_behaviour_{kBehaviourCount};
};

}  // namespace glstatewatch
