#include <fmt/core.h>

#include <algorithm>

#include "cli/format/formats.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

// A pull-request comment holds 65,536 characters.
constexpr std::size_t kMaxBytesPerPart = 15'000;

// In <code>, where forges make no mentions or links of it.
std::string code(const std::string& text) {
  constexpr std::string_view kMarkup = "\\`*_[]|~$:.@";
  std::string result = "<code>";
  for (const char character : report::printable(text)) {
    if (character == '<' || character == '>' || character == '&') {
      result += fmt::format("&#{:d};", character);
    } else {
      if (kMarkup.find(character) != std::string_view::npos) result += '\\';
      result += character;
    }
  }
  return result + "</code>";
}

std::string fenced(const std::string& lines) {
  std::size_t longest_run = 2;
  std::size_t run = 0;
  for (const char character : lines) {
    run = character == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
  }
  const std::string fence(longest_run + 1, '`');
  return '\n' + fence + "text\n" + lines + fence + '\n';
}

std::string as_many_as_fit(const std::vector<std::string>& items, const View& view) {
  std::string text;
  std::size_t left_out = items.size();
  for (const std::string& item : items) {
    if (!view.verbose && text.size() + item.size() > kMaxBytesPerPart) break;
    text += item;
    --left_out;
  }
  return left_out == 0 ? text : fmt::format("{}\n{} more; `--verbose` prints all.\n", text, left_out);
}

std::string region_table(const View& view) {
  if (view.regions.empty()) return {};
  std::vector<std::string> rows;
  for (const bool failing : {true, false}) {
    for (const RegionView& region : view.regions) {
      if (region.fails != failing) continue;
      rows.push_back(fmt::format("| {} | {} | {} | {} | {} | {} |\n", code(region.region.name),
                                 failing ? "**failed**" : result_of(region, view), region.region.runs,
                                 region.errors, region.warnings, region.suppressed));
    }
  }
  return "\n| Region | Result | Runs | Errors | Warnings | Suppressed |\n|---|---|--:|--:|--:|--:|\n" +
         as_many_as_fit(rows, view);
}

const char* title_of(report::Verdict verdict) {
  if (verdict == report::Verdict::none) return "no verdict";
  return verdict == report::Verdict::pass ? "passed" : "failed";
}

}  // namespace

std::string as_markdown(const View& view) {
  std::vector<std::string> shown;
  std::vector<std::string> passing;
  for (const Block& block : view.blocks) {
    if (is_folded_as_harmless(block, view)) continue;
    const bool in_sight = block.fails || (report::is_visible(block.lead()) && !block.lead().suppressed);
    (in_sight ? shown : passing).push_back(fenced(plain_text(block, view.verbose)));
  }
  std::vector<std::string> notes(view.notes.size());
  std::transform(view.notes.begin(), view.notes.end(), notes.begin(),
                 [](const std::string& note) { return "- " + code(note) + '\n'; });

  std::string text = std::string("## glstatewatch: ") + title_of(view.verdict) + '\n' +
                     fenced(report::joined(view.summary, "\n") + '\n') + region_table(view);
  if (!shown.empty()) text += "\n### Findings\n" + as_many_as_fit(shown, view);
  if (!passing.empty()) {
    text += "\n<details><summary>Findings that do not fail the check</summary>\n" +
            as_many_as_fit(passing, view) + "\n</details>\n";
  }
  if (const std::string line = harmless_line(view); !line.empty()) text += fenced("harmless: " + line + '\n');
  if (!notes.empty()) text += "\n### Notes\n\n" + as_many_as_fit(notes, view);
  return text;
}

}  // namespace glstatewatch::cli
