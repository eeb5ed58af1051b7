// The kinds of finding. A new kind is an enumerator here and a row in kinds.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace glstatewatch::report {

enum class Kind : std::uint8_t {
  state,
  object_state,
  object_deleted,
  object_leak,
  gl_error,
  context,
  unbalanced,
  inherited,
  latent,
  foreign_error,
  overwritten,
  stale,
  no_context,
  bad_name,
  unsynchronized,
};

enum class Severity : std::uint8_t { error, warning };

// Which of a finding's two calls is the region's own.
enum class Blame : std::uint8_t { set_by, used_by };

// What `fix` prints code for.
enum class Mend : std::uint8_t { by_hand, guard, reset };

// Texts marked "worded" may hold {subject}, {change}, {before}, {after}, {title}, {object} and {type}, which
// `worded` fills in from a finding.
struct KindInfo {
  Kind kind;
  std::string_view name;
  Severity severity;
  std::string_view meaning;   // A sentence that is true of all findings of the kind.
  std::string_view headline;  // What the region does; worded.
  std::string_view effect;    // What goes wrong, as a clause; worded.
  std::string_view remedy;    // Sentences on what to do by hand; worded.
  Blame blame = Blame::set_by;
  Mend mend = Mend::by_hand;
  // Followed to the call that reads it. The state table, where it knows the state, gives the effect.
  bool leak = false;
  bool one_value = false;         // Only `before` is worth printing.
  std::string_view subject = {};  // For findings that name no state; may hold {type}.
  // Folds a region's warnings that do not fail to one line: this, where {} is "3 values", then the items.
  std::string_view folded = {};
  std::string_view folded_item = "{subject}";  // Worded.
};

// Warnings are printed in this order.
std::span<const KindInfo> all_kinds();

const KindInfo& info_of(Kind kind);
std::size_t position_of(Kind kind);  // In `all_kinds`.
std::optional<Kind> kind_named(std::string_view name);

inline std::string_view name_of(Kind kind) { return info_of(kind).name; }
inline bool is_error(Kind kind) { return info_of(kind).severity == Severity::error; }
inline std::string_view severity_of(Kind kind) { return is_error(kind) ? "error" : "warning"; }
inline bool is_state_leak(Kind kind) { return info_of(kind).leak; }

}  // namespace glstatewatch::report
