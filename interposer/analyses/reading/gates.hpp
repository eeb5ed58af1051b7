// Whether a draw, clear or upload really reads a piece of state: blend factors are not read while blending
// is off, nor a texture on a unit that the program does not sample.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "calls/reach.hpp"
#include "runs/call.hpp"

namespace glstatewatch {

enum class Answer : std::uint8_t { no, maybe, yes };

// The settings on which the answer for this one depends.
std::span<const SettingNumber> gates_of(SettingNumber setting);
bool is_gate(SettingNumber setting);

// Whether it depends on a program's uniforms too.
bool depends_on_uniforms(SettingNumber setting);

inline bool is_read_by_sampling(table::Condition condition) {
  return condition == table::Condition::sampled_target || condition == table::Condition::sampled_unit ||
         condition == table::Condition::fixed_texturing;
}

// For the length of one call.
class Gates {
 public:
  struct Sampled {
    std::uint32_t unit;
    SettingNumber binding;
  };

  struct Inputs {
    bool known = false;
    bool has_program = false;
    bool uncertain = false;
    bool has_attributes = false;
    bool has_both_stages = false;
    std::string built_ins;
    std::vector<Sampled> sampled;
    std::vector<std::uint32_t> block_bindings;
  };

  Gates(const Call& call, table::Units& units) : Gates(call, units, own_inputs_) {}

  // For who keeps the inputs from call to call, and clears `known` when they may have changed.
  Gates(const Call& call, table::Units& units, Inputs& kept)
      : call_(call), context_(call.context()), driver_(context_.gl()), units_(units), inputs_(&kept) {}
  Gates(const Gates&) = delete;
  Gates& operator=(const Gates&) = delete;
  ~Gates() = default;

  // The enables alone, which are quick to ask. `index` may be kEveryIndex.
  bool is_enabled(SettingNumber setting, std::uint32_t index);
  Answer condition_holds(SettingNumber setting, table::Place place);

  // Quick ways to rule out most state per unit or binding point.
  bool samples_nothing() { return inputs().sampled.empty(); }
  bool reads_no_index(table::Condition condition, SettingNumber setting);

  // No index from here on can get the answer yes.
  std::uint32_t end_of_read_indices(SettingNumber setting);

  // Reads one instance of a setting of the context, or of an object that is bound.
  const Word* value_of(SettingNumber setting, std::uint32_t index);

  const Inputs& inputs();

 private:
  void add_program(GLuint program);
  void add_fixed_function();
  bool may_read_fixed_function(SettingNumber setting);
  Answer samples_object(Owner owner, table::Place place);

  const Call& call_;
  Context& context_;
  const table::Driver& driver_;
  table::Units& units_;
  Inputs own_inputs_;
  Inputs* inputs_;
  alignas(8) std::array<Word, table::kMostWords> words_;
};

}  // namespace glstatewatch
