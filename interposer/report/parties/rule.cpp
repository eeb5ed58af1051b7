#include "report/parties/rule.hpp"

namespace glstatewatch::report {

std::optional<PartyRule> parse_party_rule(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) return std::nullopt;
  std::string_view glob = text.substr(equals + 1);
  const bool names_functions = glob.ends_with("()");
  if (names_functions) glob.remove_suffix(2);
  if (glob.empty()) return std::nullopt;
  return PartyRule{std::string(text.substr(0, equals)), std::string(glob), names_functions};
}

}  // namespace glstatewatch::report
