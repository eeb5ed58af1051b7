// Ids, tokens and problems as text.
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <utility>

#include "algorithms.hpp"
#include "entry_points.hpp"
#include "glstate/snapshot.hpp"
#include "table.hpp"
#include "token_names.hpp"

namespace glstate {
namespace table {

std::string decimal(std::int64_t number) {
  std::array<char, 24> digits{};
  std::snprintf(digits.data(), digits.size(), "%" PRId64, number);
  return digits.data();
}

std::string hexadecimal(std::uint64_t number) {
  std::array<char, 24> digits{};
  std::snprintf(digits.data(), digits.size(), "0x%" PRIx64, number);
  return digits.data();
}

std::string_view find_token(std::uint32_t value, std::uint16_t group) {
  const TokenName* found =
      std::partition_point(kTokenNames.begin(), kTokenNames.end(), [&](const TokenName& each) {
        return std::pair(std::uint16_t{each.group}, each.value) < std::pair(group, value);
      });
  return found != kTokenNames.end() && found->group == group && found->value == value ? found->name() : "";
}

std::string token_name(std::uint32_t value, std::uint16_t group) {
  std::string_view name = find_token(value, group);
  if (name.empty()) name = value == 0 ? "GL_NONE" : find_token(value, 0);
  return name.empty() ? hexadecimal(value) : std::string(name);
}

std::string label_of(const Row& row, Index index) {
  std::string label(row.token.view());
  if (!row.target.view().empty()) label.append("[").append(row.target.view()).append("]");
  if (index) label.append("[").append(decimal(*index)).append("]");
  return label;
}

}  // namespace table

namespace {

std::string expected_form(const table::Row& row) {
  constexpr std::array kNouns = {"boolean", "enum",   "integer", "integer", "object name",
                                 "number",  "number", "integer", "pointer"};
  return table::decimal(row.count) + " " + kNouns[static_cast<std::size_t>(row.type)] +
         (row.count > 1 ? "s" : "");
}

std::string cause_of(const Result& result) {
  switch (result.problem) {
    case Problem::none:
      return "no problem";
    case Problem::wrong_type:
      return "the value has the wrong type; it takes " + expected_form(table::row_of(result.id));
    case Problem::unsupported:
      return "this context does not have it";
    case Problem::bad_index:
      return "this context does not have that index";
    case Problem::deleted_name:
      return "the object that it named was deleted";
    case Problem::no_setter:
      return "GL has no safe way to set it to that value";
    case Problem::already_ended:
      return "it was ended or popped, and what it held is gone";
    case Problem::blocked:
      return "GL does not allow the change while transform feedback or a tiled pass is active";
    case Problem::list_open:
      return "a display list was being compiled, so no state was read or written";
    case Problem::other_context:
      return "the snapshot comes from a context with other state";
    case Problem::no_context:
      return "no context of at least GL 2.0 or ES 2.0 was current";
    case Problem::missing_function:
      return std::string("the loader returned null for ") + result.missing_function();
  }
  return "";
}

}  // namespace

std::string_view name_of(Id id) { return table::row_of(id).id.view(); }

std::optional<Id> id_named(std::string_view name) {
  std::string lower(table::has_prefix(name, "GL_") ? name.substr(3) : name);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  for (std::size_t number = 0; number < kIdCount; ++number) {
    if (table::kRows[number].id.view() == lower) return static_cast<Id>(number);
  }
  return std::nullopt;
}

std::optional<Group> group_named(std::string_view name) {
  for (std::size_t number = 0; number < table::kGroupNames.size(); ++number) {
    if (table::kGroupNames[number].view() == name) return static_cast<Group>(number);
  }
  return std::nullopt;
}

const char* Result::missing_function() const {
  return problem == Problem::missing_function ? table::kEntryNames + index.value_or(0) : nullptr;
}

std::string Result::message() const {
  if (problem == Problem::none || problem >= Problem::list_open) return cause_of(*this);
  return table::label_of(table::row_of(id), index) + ": " + cause_of(*this);
}

std::string to_string(const Change& change) {
  return table::label_of(table::row_of(change.id), change.index) + ": " + to_string(change.before) + " -> " +
         to_string(change.after);
}

}  // namespace glstate
