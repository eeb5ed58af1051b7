// Rules that accept known findings.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "report/model.hpp"

namespace glstatewatch::report {

class Suppressions {
 public:
  struct Glob {
    std::string field;
    std::string pattern;
  };

  struct Rule {
    std::vector<Glob> globs;
    std::optional<std::uint64_t> index;
    bool after_is_default = false;
    std::string unless;  // "used", "visible" or empty.
    std::string text;    // The rule as JSON.
    bool used = false;
    bool lapsed = false;  // `unless` kept it from matching.
  };

  // Throws std::runtime_error with one line that names the file and the cause.
  static Suppressions load(const std::string& path);
  static Suppressions parse(std::string_view text);

  // Sets `finding.suppressed`, and remembers which rules matched. Call it again when the finding gets
  // its `used_by` or its proof.
  void apply(Finding& finding);

  // Says that a used leak's proof is yet to come, so that its lack ends no rule.
  void await_proofs() { awaits_proofs_ = true; }

  // A printable line for each rule that no finding has matched, or that has lapsed.
  [[nodiscard]] std::vector<std::string> unused() const;

 private:
  bool awaits_proofs_ = false;
  std::vector<Rule> rules_;
  // A baseline has a rule per finding. Filing rules by region and state keeps matching linear.
  std::unordered_map<std::string, std::vector<std::size_t>> rules_by_key_;
};

// A rule, as JSON, that accepts this finding, also after a rebuild. A leak that nothing has read is accepted
// only for as long as that is so; in a report that is `proved`, one that is not visible likewise.
std::string rule_for(const Finding& finding, bool proved = false);

}  // namespace glstatewatch::report
