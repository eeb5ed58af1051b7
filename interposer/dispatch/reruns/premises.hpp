// The state on which a script's findings rest, as it was when the script's run began. Where writes between
// two runs were not followed, or have reached some of it, the driver says whether it is still the same.
#pragma once

#include <vector>

#include "runs/events.hpp"

namespace glstatewatch {

struct Script;

// A value that the rerun under way has written, as it was before.
struct Overwritten {
  // Null if it has not.
  static const Word* find(std::span<const Overwritten> all, SettingNumber setting, std::uint32_t index) {
    for (const Overwritten& each : all) {
      if (each.setting == setting && each.index == index) return each.before;
    }
    return nullptr;
  }

  SettingNumber setting;
  std::uint16_t index;
  const Word* before;
};

class Premises {
 public:
  // At the end of the script's run. False if they cannot be read before a run.
  bool take(const Script& script, const Draft& draft, Run& run);

  [[nodiscard]] bool all_hold(Context& context, std::span<const Overwritten> overwritten) const;
  [[nodiscard]] bool hold_in_shared_objects(const Context& context) const;
  [[nodiscard]] bool hold_for(const SettingSet& settings, const table::Driver& driver,
                              std::span<const Overwritten> overwritten) const;

  [[nodiscard]] std::size_t count() const { return values_.size() + uniforms_.size(); }
  [[nodiscard]] std::uint64_t hash() const;

 private:
  struct Value {
    table::Reader reader;
    table::Place place;
    SettingNumber setting;
    table::Spread spread;
    std::uint8_t words;
    std::uint16_t offset;
  };

  // The unit of a sampler, or the binding point of a uniform block.
  struct Uniform {
    [[nodiscard]] GLint read(const table::Driver& driver) const;

    GLuint program;
    GLint location;
    bool is_block;
    GLint value = 0;
  };

  template <class Filter>
  bool values_hold(const table::Driver& driver, std::span<const Overwritten> overwritten,
                   Filter is_wanted) const;
  bool take_uniforms(Context& context, GLuint program);
  bool take_setting(const Script& script, Run& run, SettingNumber number, std::uint32_t end_of_read_indices);

  std::vector<Value> values_;  // A binding comes before the state of its object.
  std::vector<Word> words_;
  std::vector<Uniform> uniforms_;
  std::uint32_t links_ = 0;
  std::uint32_t compiled_calls_ = 0;
  bool indices_may_differ_ = false;
};

}  // namespace glstatewatch
