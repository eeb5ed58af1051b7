// What a run has set with glUniform1i. Many an SDK gives its samplers the same units for each draw.
#pragma once

#include <array>

#include "runs/call.hpp"

namespace glstatewatch {

class AssignedUnits {
 public:
  static bool sets_one_unit(const Call& call) { return call.function.name() == "glUniform1i"; }

  // With no getter. Whether the call sets what the run has set already.
  [[nodiscard]] bool has(const Call& call) const {
    const GLuint* program = call.context().changes.known_value_of(kProgram);
    return program != nullptr && &call.function == function_ &&
           entries_[place_of(*program, call)] ==
               Entry{time_of(call), *program, call.number(0), call.number(1)};
  }

  // For any call that edits what a program samples. Returns whether it may change that.
  bool add(const Call& call) {
    Context& context = call.context();
    if (call.thread.run == nullptr) return true;
    if (!sets_one_unit(call) || !context.readable()) {
      entries_ = {};
      return true;
    }
    function_ = &call.function;
    const GLuint program = context.changes.value_of(context.gl(), kProgram);
    const Entry entry{time_of(call), program, call.number(0), call.number(1)};
    // With none, a pipeline says which program is meant.
    return program == 0 || std::exchange(entries_[place_of(program, call)], entry) != entry;
  }

 private:
  static constexpr SettingNumber kProgram = table::setting_of(Id::current_program);
  static constexpr std::size_t kPlaces = 32;

  struct Entry {
    bool operator==(const Entry&) const = default;

    std::uint64_t time = 0;
    GLuint program = 0;
    std::uint32_t location = 0;
    std::uint32_t value = 0;
  };

  // A list may set them too.
  static std::uint64_t time_of(const Call& call) {
    return call.context().changes.stretch() + call.context().lists_called;
  }

  static std::size_t place_of(GLuint program, const Call& call) {
    return mix(program, call.number(0)) % kPlaces;
  }

  const Function* function_ = nullptr;
  std::array<Entry, kPlaces> entries_{};
};

}  // namespace glstatewatch
