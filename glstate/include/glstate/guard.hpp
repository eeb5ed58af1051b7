// Puts state back at the end of a scope.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "glstate/context.hpp"
#include "glstate/result.hpp"
#include "glstate/selection.hpp"
#include "glstate/snapshot.hpp"

namespace glstate {

// The Context must outlive the guard. Up to 4 KiB of values are held with no allocation.
class Guard {
 public:
  explicit Guard(const Context& gl, const Selection& selection = Selection::everything());
  explicit Guard(const Context&& gl, const Selection& selection = {}) = delete;
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;
  ~Guard();

  // Restores now instead of at the end of the scope, and returns what could not be restored.
  std::vector<Result> restore();

  // Leaves the state as it is.
  void dismiss() { driver_ = nullptr; }

 private:
  static constexpr std::size_t kMostLoneSettings = 32;

  bool save_lone_settings(const Selection& selection);
  void restore(std::vector<Result>* failures);

  const table::Driver* driver_;
  bool unread_ = false;
  std::uint8_t lone_count_ = 0;
  std::array<std::uint16_t, kMostLoneSettings> lone_settings_;
  std::optional<Selection> selection_;  // None if the lone settings are all.
  detail::BoundObjects objects_;
  std::vector<std::uint32_t> large_;
  alignas(8) std::array<std::uint32_t, 1024> small_;
};

}  // namespace glstate
