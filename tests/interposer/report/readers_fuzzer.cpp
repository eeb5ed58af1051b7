// Feeds the report and suppression readers, and what works on their results.
#include <cstdlib>
#include <stdexcept>

#include "report/json/json.hpp"
#include "report/merge.hpp"
#include "report/suppressions.hpp"
#include "report/wording.hpp"

namespace {

using namespace glstatewatch::report;

void require(bool condition) {
  if (!condition) std::abort();
}

void require_printable(const std::string& text) { require(printable(text) == text); }

// Refusing the text is fine, if that is done in one clean line.
template <typename Parse>
auto parsed(const Parse& parse, std::string_view text) -> std::optional<decltype(parse(text))> {
  try {
    return parse(text);
  } catch (const std::runtime_error& error) {
    require_printable(error.what());
    return std::nullopt;
  }
}

void exercise(const Report& report) {
  const std::string text = to_json(report);
  require(to_json(parse_report(text)) == text);
  require(verdict(merge({report, report}), FailOn::error) == verdict(report, FailOn::error));
  for (const std::string& line : summary(report, FailOn::used)) require_printable(line);
  for (Finding finding : report.findings) {
    require_printable(one_line(finding));
    Suppressions::parse('[' + rule_for(finding) + ']').apply(finding);
    require(finding.suppressed);
  }
}

void exercise(Suppressions& suppressions) {
  Finding finding;
  finding.region = "overlay";
  finding.state = "GL_BLEND";
  suppressions.apply(finding);
  for (const std::string& line : suppressions.unused()) require_printable(line);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  if (const auto report = parsed(parse_report, text)) exercise(*report);
  if (auto suppressions = parsed(Suppressions::parse, text)) exercise(*suppressions);
  return 0;
}
