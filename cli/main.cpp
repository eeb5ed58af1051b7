#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <map>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/parties/rule.hpp"

namespace glstatewatch::cli {
namespace {

constexpr int kNoVerdict = static_cast<int>(report::Verdict::none);

constexpr const char* kExamples = R"(Examples:
  glstatewatch run --auto -- ./game                   find who shares the context, and who breaks whose picture
  glstatewatch run -- ./game                          watch the regions that ./game marks
  glstatewatch run --library 'libmpv.so*' -- ./game   watch an SDK, with no source change
  glstatewatch show --format html glstatewatch.json > report.html
  glstatewatch suppress glstatewatch.json > accepted.json
  glstatewatch check --suppressions accepted.json glstatewatch.json
  glstatewatch fix glstatewatch.json

Exit status of run and check: 0 passed, 1 findings fail, 2 no verdict.
For run, the program's own failure wins over these.)";

constexpr const char* kRunExamples = R"(The program and its arguments follow the options:
  glstatewatch run --auto -- ./game --level 3
  glstatewatch run --library 'libmpv.so*' --frames 600 -- ./game
  glstatewatch run --function 'Overlay::*' --restore -- ./game)";

// CLI11's own conversion wraps negative numbers around, and reads "010" as 8.
template <typename T>
CLI::Option* add_number(CLI::App& app, const std::string& name, T& value, T least,
                        const std::string& expected, const std::string& help) {
  const auto convert = [&value, name, least, expected](const std::string& text) {
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop != end || !(value >= least && value <= T{1'000'000'000})) {
      throw CLI::ValidationError(name, "expected " + expected + ", not \"" + text + '"');
    }
  };
  return app.add_option_function<std::string>(name, convert, help);
}

CLI::Validator not_empty() {
  return {[](const std::string& text) { return text.empty() ? "must not be empty" : ""; }, ""};
}

CLI::Validator party_rule() {
  return {[](const std::string& text) {
            return report::parse_party_rule(text)
                       ? ""
                       : "expected " + std::string(report::kPartyRuleForm) + ", not \"" + text + '"';
          },
          ""};
}

void add_globs(CLI::App& app, const std::string& name, std::vector<std::string>& globs,
               const std::string& help) {
  app.add_option(name, globs, help + "; repeatable")
      ->type_name("GLOB")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->check(not_empty());
}

void add_run_options(CLI::App& app, RunOptions& run) {
  app.add_option("--report", run.report, "Where the merged report goes (default glstatewatch.json)")
      ->type_name("PATH")
      ->check(not_empty());
  app.add_flag("--auto", run.automatic, "Find the host and its guests, and watch each visit by a guest")
      ->envname("GLSTATEWATCH_AUTO");
  app.add_option("--party", run.party_rules,
                 "For --auto: a matching library, or function if GLOB ends in (), is the host, a helper, an "
                 "interpreter, or a guest of this name; repeatable")
      ->type_name("NAME=GLOB")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->check(party_rule());
  add_globs(app, "--group", run.groups, "Watch debug groups with a matching label");
  add_globs(app, "--library", run.libraries, "Watch calls into a matching shared library");
  add_globs(app, "--function", run.functions, "Watch calls of a matching function");
  add_number<std::uint64_t>(app, "--frames", run.frames, 1, "a whole number from 1 to 1000000000",
                            "Stop the program after N buffer swaps")
      ->type_name("N");
  add_number(app, "--timeout", run.timeout_seconds, 0.001, "a number of seconds above 0",
             "Stop the program after this time")
      ->type_name("SECONDS");
  add_number(app, "--linger", run.linger_seconds, 0.0, "a number of seconds",
             "How long children that outlive the program get to start using GL (default 5)")
      ->type_name("SECONDS");
  app.add_flag("--restore", run.restore, "Put leaked state back at each region's end");
  app.add_flag("--isolate", run.isolate, "--restore, and give each region GL state of its own");
  app.add_flag("--prove", run.prove,
               "Repeat the calls that read a finding, and count the pixels that it changes");
  app.add_option("--capture", run.capture, "How state is read (default auto)")
      ->check(CLI::IsMember({"auto", "full", "touched"}));
}

void add_judging_options(CLI::App& app, Options& options) {
  app.add_option("--suppressions", options.suppressions, "Accept the findings that these rules match")
      ->type_name("FILE")
      ->envname("GLSTATEWATCH_SUPPRESSIONS");
  const auto set_fail_on = [&options](const std::string& name) {
    const std::optional<report::FailOn> fail_on = report::fail_on_named(name);
    if (!fail_on) throw CLI::ValidationError("--fail-on", name + " not in {error,warning,used,visible}");
    options.fail_on = fail_on;
  };
  app.add_option_function<std::string>("--fail-on", set_fail_on,
                                       "What fails the check (default error, or visible with --auto); used "
                                       "lets pass leaks that nothing read, and visible "
                                       "also those that change no pixel")
      ->type_name("{error,warning,used,visible}")
      ->envname("GLSTATEWATCH_FAIL_ON");
  app.add_flag("-v,--verbose", options.verbose, "Print every warning and whole stacks");
  app.add_option_function<std::string>(
         "--source-root", [&options](const std::string& folder) { options.source_root = folder; },
         "Print source paths relative to this (default: the enclosing git checkout)")
      ->type_name("FOLDER");
  app.add_flag("--debuginfod", options.debuginfod, "Fetch missing debug information from DEBUGINFOD_URLS");
}

CLI::App& add_report_command(CLI::App& app, const std::string& name, const std::string& help,
                             Options& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("REPORT", options.reports, "Saved reports, which are merged")->type_name("")->required();
  return command;
}

void describe(CLI::App& app, Options& options) {
  app.set_version_flag("--version", "glstatewatch " GLSTATEWATCH_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(36);
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);

  CLI::App& run = *app.add_subcommand("run", "Watch a program and its children, print, give a verdict");
  add_run_options(run, options.run);
  add_judging_options(run, options);
  run.prefix_command()->footer(kRunExamples);

  CLI::App& show = add_report_command(app, "show", "Print saved reports", options);
  show.add_option("--format", options.format, "What to print (default text)")
      ->check(CLI::IsMember({"text", "json", "sarif", "junit", "markdown", "html"}));
  add_judging_options(show, options);

  add_judging_options(add_report_command(app, "check", "Give a verdict on saved reports", options), options);
  add_report_command(app, "suppress", "Print suppressions that accept today's findings", options);
  add_report_command(app, "fix", "Print the smallest glstate guard for each region", options)
      .add_flag("--visible", options.only_visible, "Mend only what --prove showed to change the picture");
  app.footer(kExamples);
}

// What follows the first "--" of `run` belongs to the program. It is cut off so that CLI11 cannot read it.
std::vector<std::string> take_program_words(std::vector<std::string>& arguments) {
  if (arguments.empty() || arguments.front() != "run") return {};
  const auto separator = std::find(arguments.begin(), arguments.end(), "--");
  std::vector<std::string> words(separator, arguments.end());
  arguments.erase(separator, arguments.end());
  return words;
}

// `unparsed` is what stood between the options and "--": nothing, or a program given without "--".
std::vector<std::string> program_from(std::vector<std::string> unparsed, std::vector<std::string> words) {
  if (unparsed.empty() && !words.empty()) words.erase(words.begin());
  if (!unparsed.empty() && unparsed.front().starts_with('-')) {
    throw std::runtime_error("unknown option " + unparsed.front() + "; see glstatewatch run --help");
  }
  unparsed.insert(unparsed.end(), words.begin(), words.end());
  if (unparsed.empty())
    throw std::runtime_error("no program to run: glstatewatch run [OPTIONS] -- PROGRAM [ARGS]");
  return unparsed;
}

int dispatch(std::vector<std::string> arguments) {
  Options options;
  CLI::App app("Finds the OpenGL state that an SDK leaves changed.", "glstatewatch");
  describe(app, options);
  const std::vector<std::string> program_words = take_program_words(arguments);
  std::reverse(arguments.begin(), arguments.end());
  try {
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  if (app.get_subcommands().empty()) {
    throw std::runtime_error(
        "expected a command: run, show, check, suppress or fix; see glstatewatch --help");
  }
  const CLI::App& chosen = *app.get_subcommands().front();
  if (chosen.get_name() == "run") options.run.command = program_from(chosen.remaining(), program_words);
  if (!options.run.party_rules.empty() && !options.run.automatic)
    throw std::runtime_error("--party corrects --auto, which is not given");
  const std::map<std::string, int (*)(const Options&)> commands{
      {"run", run}, {"show", show}, {"check", check}, {"suppress", suppress}, {"fix", fix}};
  return commands.at(chosen.get_name())(options);
}

}  // namespace
}  // namespace glstatewatch::cli

int main(int argc, char** argv) {
  try {
    return glstatewatch::cli::dispatch({argv + std::min(argc, 1), argv + argc});
  } catch (const std::bad_alloc&) {
    glstatewatch::cli::tell("out of memory");
  } catch (const std::exception& error) {
    glstatewatch::cli::tell(error.what());
  }
  return glstatewatch::cli::kNoVerdict;
}
