// Some of the host's writes that GL has accepted. It will accept the same again, so they need not be followed
// to learn that they end a leak.
#pragma once

#include <array>

#include "runs/call.hpp"

namespace glstatewatch {

class AcceptedWrites {
 public:
  [[nodiscard]] bool has(const Call& call) const {
    const std::uint64_t key = key_of(call);
    return key != 0 && keys_[key % keys_.size()] == key;
  }

  void add(const Call& call) {
    const std::uint64_t key = key_of(call);
    keys_[key % keys_.size()] = key;
  }

  // Its name may be nothing from now on, or an object for another target.
  void note_deletion() { ++deletions_; }

 private:
  // 0 where more than the arguments decides: a program's last link, what a pointer leads to, or another
  // context's deletions.
  [[nodiscard]] std::uint64_t key_of(const Call& call) const {
    const Context& context = call.context();
    const Role role = call.behaviour.role;
    if (!context.readable() || context.shares() || (role != Role::none && role != Role::bind)) return 0;
    if (call.number(0) == GL_TRANSFORM_FEEDBACK_BUFFER) return 0;  // Not while feedback is active.
    std::uint64_t key = mix(deletions_, std::uint64_t{call.function.name_offset} << 32U);
    FloatPositions floats = 0;
    std::size_t at = 0;
    for (const Parameter& parameter : call.function.parameters()) {
      if (parameter.form == Form::pointer) return 0;
      if (parameter.is_float()) floats |= 1U << at;
      const std::uintptr_t word = call.frame.argument(at++, floats);
      key = mix(key, parameter.is_wide() ? word : static_cast<std::uint32_t>(word));
    }
    return key;
  }

  std::uint32_t deletions_ = 0;
  std::array<std::uint64_t, 251> keys_{};
};

}  // namespace glstatewatch
