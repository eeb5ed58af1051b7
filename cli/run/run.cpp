// The `run` subcommand.
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/format/formats.hpp"
#include "cli/run/environment.hpp"
#include "cli/run/preload_obstacle.hpp"
#include "cli/run/supervisor.hpp"
#include "cli/symbols/symbolizer.hpp"
#include "report/report_file.hpp"
#include "report/suppressions.hpp"
#include "report/text.hpp"

namespace glstatewatch::cli {
namespace fs = std::filesystem;
namespace {

std::string cannot_write(const report::ReportFile& file, std::error_code error) {
  return "cannot write the report " + file.path() + ": " + error.message();
}

// Finds a bad path before the program runs. If this process is killed, an older report cannot then be
// taken for this run's.
std::error_code claim(report::ReportFile& file) {
  std::error_code ignored;
  if (fs::is_directory(file.path(), ignored)) return std::make_error_code(std::errc::is_a_directory);
  if (fs::exists(file.path(), ignored) && !fs::is_regular_file(fs::symlink_status(file.path()))) {
    return {access(file.path().c_str(), W_OK) == 0 ? 0 : errno, std::generic_category()};
  }
  report::Report unfinished;
  unfinished.gaps.emplace_back("The run that writes this report has not finished.");
  return file.rewrite(unfinished, /*leave_room=*/false);
}

void add_outcome(report::Report& report, const Outcome& outcome, const RunOptions& options) {
  report.ending = outcome.ending;
  report.automatic = report.automatic || options.automatic;
  if (report.selection.empty()) report.selection = {options.libraries, options.functions, options.groups};
  for (report::Process& process : report.processes) {
    if (outcome.stopped.contains(static_cast<pid_t>(process.pid))) process.stopped = true;
  }
  for (const Descendant& process : outcome.abandoned) {
    report.notes.push_back(
        fmt::format("Process {} ({}) outlived the program without using GL and was left running. If it is "
                    "slow to start, raise --linger.",
                    process.pid, process.name));
  }
  if (report.processes.empty() && !report.truncated && report.gaps.empty())
    report.notes.push_back(explain_missing_shim(options.command.front()));
}

}  // namespace

int run(const Options& options) {
  std::optional<report::Suppressions> suppressions;
  if (!options.suppressions.empty()) suppressions = report::Suppressions::load(options.suppressions);
  const WorkFolder folder;
  const std::vector<std::string> environment = watched_environment(options, folder.path());
  report::ReportFile file(report::with_pid(options.run.report));
  if (const std::error_code error = claim(file)) throw std::runtime_error(cannot_write(file, error));

  const Outcome outcome = supervise(options.run, environment, folder);

  report::Report report = folder.merged_report();
  add_outcome(report, outcome, options.run);
  Symbolizer(options).annotate(report, fs::file_time_type::max());
  std::vector<std::string> unused_rules;
  if (suppressions) {
    for (report::Finding& finding : report.findings) suppressions->apply(finding);
    unused_rules = suppressions->unused();
  }
  rank_by_evidence(report, options.policy(report.automatic));
  if (const std::error_code error = file.rewrite(report, /*leave_room=*/false)) {
    report.gaps.push_back(cannot_write(file, error));
  }

  const View view = view_of(std::move(report), unused_rules, options, wants_colour(stderr));
  std::fputs(as_text(view).c_str(), stderr);
  if (outcome.ending.signal != 0) return 128 + outcome.ending.signal;
  return outcome.ending.status != 0 ? outcome.ending.status : static_cast<int>(view.verdict);
}

}  // namespace glstatewatch::cli
