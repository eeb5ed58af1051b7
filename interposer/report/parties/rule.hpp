// A statement on who some code is, as --party takes it and as the built-in table holds it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace glstatewatch::report {

struct PartyRule {
  std::string party;  // "host", "helper", "interpreter", or the name of a party.
  std::string glob;
  bool names_functions = false;  // Otherwise libraries.
};

inline constexpr std::string_view kPartyRuleForm = "NAME=GLOB, such as helper=libglutil.so* or ui=nvg*()";

std::optional<PartyRule> parse_party_rule(std::string_view text);

}  // namespace glstatewatch::report
