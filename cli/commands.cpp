// The subcommands that read saved reports.
#include "cli/commands.hpp"

#include <map>
#include <set>
#include <utility>

#include "cli/console.hpp"
#include "cli/format/formats.hpp"
#include "cli/symbols/symbolizer.hpp"
#include "report/json/json.hpp"
#include "report/merge.hpp"
#include "report/suppressions.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

report::Report load_reports(const Options& options, Symbolizer* symbolizer) {
  report::Merger merger;
  for (const std::string& path : options.reports) {
    report::Report part = report::load_report(path);
    if (symbolizer != nullptr) symbolizer->annotate(part, std::filesystem::last_write_time(path));
    merger.add(std::move(part));
  }
  return std::move(merger).take();
}

// The symbolised report with the suppressions applied, and remarks on how it is judged.
std::pair<report::Report, std::vector<std::string>> load_judged(const Options& options) {
  Symbolizer symbolizer(options);
  report::Report report = load_reports(options, &symbolizer);
  std::vector<std::string> remarks;
  if (!options.suppressions.empty()) {
    report::Suppressions suppressions = report::Suppressions::load(options.suppressions);
    for (report::Finding& finding : report.findings) suppressions.apply(finding);
    remarks = suppressions.unused();
  }
  if (options.fail_on == report::FailOn::visible && !report::has_proofs(report))
    remarks.emplace_back(
        "the report has no proofs, so it is judged as by --fail-on used; run --prove makes them");
  rank_by_evidence(report, options.policy(report.automatic));
  return {std::move(report), std::move(remarks)};
}

// For commands whose empty output could be mistaken for a clean result.
report::Report load_with_warning(const Options& options) {
  report::Report report = load_reports(options, nullptr);
  const std::vector<std::string> obstacles = report::obstacles(report);
  for (const std::string& cause : obstacles) tell("this may not cover everything: " + cause);
  if (obstacles.empty() && report::verdict(report, report::FailOn::warning) == report::Verdict::none) {
    tell("no region was watched in this report");
  }
  return report;
}

}  // namespace

int show(const Options& options) {
  auto [report, remarks] = load_judged(options);
  if (options.format == "json") {
    print(report::to_json(report));
  } else {
    const std::map<std::string, std::string (*)(const View&)> formats{{"text", as_text},
                                                                      {"sarif", as_sarif},
                                                                      {"junit", as_junit},
                                                                      {"markdown", as_markdown},
                                                                      {"html", as_html}};
    print(formats.at(options.format)(view_of(std::move(report), remarks, options, wants_colour(stdout))));
  }
  if (options.format != "text") {
    for (const std::string& line : remarks) tell(line);
  }
  return 0;
}

int check(const Options& options) {
  auto [report, remarks] = load_judged(options);
  const View view = view_of(std::move(report), remarks, options, wants_colour(stdout));
  print(as_text(view));
  return static_cast<int>(view.verdict);
}

int suppress(const Options& options) {
  // Sorted, so that two baselines give a small diff.
  std::set<std::string> rules;
  const report::Report report = load_with_warning(options);
  const bool proved = report::has_proofs(report);
  for (const report::Finding& finding : report.findings)
    rules.insert("  " + report::rule_for(finding, proved));
  print(rules.empty() ? "[]\n" : "[\n" + report::joined({rules.begin(), rules.end()}, ",\n") + "\n]\n");
  return 0;
}

int fix(const Options& options) {
  report::Report report = load_with_warning(options);
  print(options.only_visible ? as_guards_for_visible(std::move(report)) : as_guards(report));
  return 0;
}

}  // namespace glstatewatch::cli
