#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cli/format/formats.hpp"
#include "cli/format/source_lines.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace {

using report::Finding;

constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";

// A matrix would push the other rows of its block off the screen.
constexpr std::size_t kMaxColumnWidth = 60;
constexpr std::size_t kMaxFoldedNames = 8;

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size(), std::min(width, kMaxColumnWidth)), ' ');
  return text;
}

struct TextWriter {
  bool colour = false;
  bool whole_stacks = false;
  SourceLines* sources = nullptr;
  std::string text;
  std::span<const report::Party> parties;

  [[nodiscard]] std::string painted(std::string_view style, const std::string& words) const {
    return colour ? "\x1b[" + std::string(style) + 'm' + words + "\x1b[0m" : words;
  }

  void add_row(const std::string& label, const std::string& content) {
    if (!content.empty()) text += "  " + padded(label, 9) + content + '\n';
  }

  void add_values(const Block& block) {
    std::size_t subject_width = 0;
    std::size_t before_width = 0;
    for (const Finding& finding : block.findings) {
      subject_width = std::max(subject_width, report::subject_of(finding).size());
      before_width = std::max(before_width, report::value_text(finding.before, finding.before_label).size());
    }
    for (const Finding& finding : block.findings) {
      std::string change = report::change_of(finding);
      if (finding.state.empty() && change.empty()) continue;
      const std::string before = report::value_text(finding.before, finding.before_label);
      if (change != before) change.replace(0, before.size(), padded(before, before_width));
      std::string subject = report::subject_of(finding);
      if (subject_width > 0 && !change.empty()) subject = padded(subject, subject_width) + "   ";
      text.append("  ").append(subject).append(change).append("\n");
    }
  }

  // Up to the first real frame in one of the `modules`, since those before it are a helper's.
  void add_call(const std::string& label, const std::optional<report::Call>& call,
                const std::vector<std::string>& modules = {}) {
    if (!call) return;
    add_row(label, report::printable(call->call));
    const std::vector<report::Frame>& stack = call->stack;
    auto first = std::ranges::find_first_of(stack, modules, {}, &report::Frame::module);
    if (first == stack.end()) first = stack.begin();
    // The line that calls an inlined wrapper says more than the wrapper's.
    while (first != stack.end() && first->inlined && first->file.starts_with("/usr/include/")) ++first;
    for (auto frame = stack.begin(); frame != stack.end(); ++frame) {
      add_row("", report::place_of(*frame) + (frame->inlined ? " (inlined)" : ""));
      const std::string source = sources != nullptr && frame == first ? sources->line_at(*frame) : "";
      if (!source.empty()) add_row("", painted(kFaint, "| " + source));
      if (!whole_stacks && !frame->inlined && frame >= first) break;
    }
  }

  [[nodiscard]] std::vector<std::string> modules_of_guest(const Finding& finding) const {
    const auto guest = std::ranges::find(parties, finding.region, &report::Party::name);
    return guest == parties.end() ? std::vector<std::string>() : guest->modules;
  }

  void add_block(const Block& block) {
    const Finding& lead = block.lead();
    const std::string_view unsuppressed = report::is_error(lead.kind) ? kRed : kYellow;
    text += painted(lead.suppressed ? kFaint : unsuppressed, label_of(lead) + ':') + ' ' +
            painted(kBold, report::headline_of(lead)) + " (" + frequency_of(block) + ")\n";
    add_values(block);
    add_call("set by", lead.set_by,
             report::is_state_leak(lead.kind) ? modules_of_guest(lead) : std::vector<std::string>());
    add_call("used by", lead.used_by);
    add_row("used by", why_unused(lead));
    add_call("tried at", other_call_of_proof(lead));
    add_row("proof",
            report::is_visible(lead) ? painted(kBold, report::proof_text(lead)) : report::proof_text(lead));
    add_row("effect", report::effect_of(lead));
    const auto hinted = std::find_if(block.findings.begin(), block.findings.end(),
                                     [](const Finding& finding) { return !finding.hint.empty(); });
    if (hinted != block.findings.end()) add_row("hint", report::printable(hinted->hint));
  }
};

// Nobody asked --auto about this guest, and most leave a dozen values that the host sets again.
bool is_folded_as_unused(const Block& block, const View& view) {
  const Finding& lead = block.lead();
  return !view.parties.empty() && !view.verbose && !block.fails && !lead.suppressed &&
         report::is_state_leak(lead.kind) && !lead.used_by && !lead.proof;
}

std::string first_names(std::vector<std::string> names) {
  if (names.size() > kMaxFoldedNames) {
    names.resize(kMaxFoldedNames);
    names.emplace_back("...");
  }
  return report::joined(names, ", ");
}

void add_unused_leaks(TextWriter& writer, const View& view) {
  for (const RegionView& region : view.regions) {
    std::vector<std::string> names;
    for (const std::size_t position : region.blocks) {
      if (!is_folded_as_unused(view.blocks[position], view)) continue;
      for (const Finding& finding : view.blocks[position].findings)
        names.push_back(report::subject_of(finding));
    }
    if (names.empty()) continue;
    writer.text += fmt::format("{} {} leaks {} that no later call read: {}\n\n",
                               writer.painted(kGreen, "unused:"), report::in_quotes(region.region.name),
                               report::counted(names.size(), "value"), first_names(names));
  }
}

bool is_folded(const Block& block, const View& view) {
  if (is_folded_as_harmless(block, view) || is_folded_as_unused(block, view)) return true;
  if (view.verbose || block.fails) return false;
  return block.lead().suppressed ||
         (!report::is_visible(block.lead()) && !report::info_of(block.lead().kind).folded.empty());
}

// One line for a region's warnings of a kind; empty if it has none that are folded.
std::string folded_warnings(const View& view, const RegionView& region, const report::KindInfo& kind) {
  std::vector<std::string> names;
  for (const std::size_t position : region.blocks) {
    const Block& block = view.blocks[position];
    if (!is_folded(block, view) || block.lead().suppressed || block.lead().kind != kind.kind) continue;
    if (is_folded_as_harmless(block, view) || is_folded_as_unused(block, view)) continue;
    for (const Finding& finding : block.findings) {
      names.push_back(report::worded(kind.folded_item, finding));
    }
  }
  if (names.empty()) return {};
  const std::string values = report::counted(names.size(), "value");
  return fmt::format("{} {}: {}", report::in_quotes(region.region.name),
                     fmt::format(fmt::runtime(kind.folded), values), first_names(names));
}

void add_folded_warnings(TextWriter& writer, const View& view) {
  const std::size_t size_before = writer.text.size();
  for (const RegionView& region : view.regions) {
    for (const report::KindInfo& kind : report::all_kinds()) {
      const std::string line = folded_warnings(view, region, kind);
      if (!line.empty()) writer.text += writer.painted(kYellow, "warning:") + ' ' + line + '\n';
    }
  }
  if (writer.text.size() > size_before) writer.text += "  --verbose shows the calls behind these\n\n";
}

std::string_view style_of(report::Verdict verdict) {
  if (verdict == report::Verdict::none) return kYellow;
  return verdict == report::Verdict::pass ? kGreen : kRed;
}

}  // namespace

std::string plain_text(const Block& block, bool whole_stacks) {
  TextWriter writer{false, whole_stacks, nullptr, "", {}};
  writer.add_block(block);
  return writer.text;
}

std::string as_text(const View& view) {
  SourceLines sources(view.source_root);
  TextWriter writer{view.colour, view.verbose, &sources, "", view.parties};
  for (const Block& block : view.blocks) {
    if (is_folded(block, view)) continue;
    writer.add_block(block);
    writer.text += '\n';
  }
  add_folded_warnings(writer, view);
  add_unused_leaks(writer, view);
  if (const std::string line = harmless_line(view); !line.empty())
    writer.text += writer.painted(kGreen, "harmless:") + ' ' + line + "\n\n";
  for (const std::string& note : view.notes)
    writer.text += writer.painted(kBold, "note:") + ' ' + note + '\n';
  for (const std::string& line : view.summary) {
    const bool opens = &line == view.summary.data();
    writer.text += (opens ? writer.painted(style_of(view.verdict), "glstatewatch:") + ' ' : "") + line + '\n';
  }
  return writer.text;
}

}  // namespace glstatewatch::cli
