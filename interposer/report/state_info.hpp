// What the state table knows about the state in a finding.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "report/model.hpp"

namespace glstatewatch::report {

// The glstate::Selection method that narrows a selection to a finding's index.
enum class IndexRange : std::uint8_t { none, units, attributes, binding_points };

struct StateInfo {
  std::string_view title;   // "the blend function"; the same for all state that shares a setter.
  std::string_view effect;  // "later draws blend with the wrong factors"
  std::string_view id;      // "blend_src_rgb", its glstate::Id.
  int setter = 0;           // Equal for ids that a Selection covers together.
  IndexRange range = IndexRange::none;
  bool guardable = false;    // A glstate::Guard can put it back.
  bool resettable = false;   // glstate::reset_to_defaults sets it.
  bool inheritable = false;  // A draw that uses a value left from before the region gives `inherited`.
  bool binding = false;      // The value is an object's name.
  bool draw_input = false;   // A program, texture, vertex array or matrix: what a draw is made of.
  bool selector = false;     // It only chooses what other calls act on, as the active texture unit does.
};

// Empty for findings that name no state, and for state that this version does not know.
std::optional<StateInfo> state_info(const Finding& finding);

}  // namespace glstatewatch::report
