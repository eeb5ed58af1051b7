// What is known of code by its name: the rules of --party, and then a small built-in table.
#pragma once

#include <string>
#include <string_view>

#include "process/modules.hpp"
#include "report/parties/rule.hpp"

namespace glstatewatch::parties {

inline constexpr std::string_view kHost = "host";
inline constexpr std::string_view kHelper = "helper";
inline constexpr std::string_view kInterpreter = "interpreter";

struct KnownRule : report::PartyRule {
  bool by_user = false;
};

// The first rule that matches, or null.
const KnownRule* rule_for_module(const Module& module);
const KnownRule* rule_for_function(const std::string& plain_name);

}  // namespace glstatewatch::parties
