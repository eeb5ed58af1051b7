// Errors as values: the library throws nothing but std::bad_alloc.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "glstate/ids.hpp"

namespace glstate {

// A texture unit, attribute, binding point, attachment, draw buffer or viewport. For state per draw
// buffer or per viewport, no index means all of them; for other indexed state it means 0.
using Index = std::optional<unsigned>;

// The id's own spelling: "blend_src_rgb".
std::string_view name_of(Id id);

// Takes that spelling, or a token: "GL_BLEND_SRC_RGB".
std::optional<Id> id_named(std::string_view name);

// Takes the group's own spelling: "blend".
std::optional<Group> group_named(std::string_view name);

enum class Problem : std::uint8_t {
  none,
  wrong_type,
  unsupported,
  bad_index,
  deleted_name,
  no_setter,
  already_ended,
  blocked,
  list_open,
  other_context,
  no_context,
  missing_function,
};

// True when all went well. The alignment lets GCC return it in registers without a detour.
struct alignas(8) Result {
  Problem problem = Problem::none;
  Id id{};
  Index index;  // For a missing function, a number that stands for its name.

  explicit operator bool() const { return problem == Problem::none; }

  // "glGetString", or null for any other problem.
  [[nodiscard]] const char* missing_function() const;

  // One sentence that names the state and the cause.
  [[nodiscard]] std::string message() const;
};

}  // namespace glstate
