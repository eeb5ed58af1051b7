#include "cli/format/view.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "cli/source_root.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace fs = std::filesystem;
namespace {

using report::Finding;

// The lower, the sooner it is printed: a class, then the share of pixels that stay as they should be.
using Urgency = std::pair<std::size_t, double>;

Urgency urgency_of(const Finding& finding, report::FailOn fail_on) {
  enum : std::size_t { kVisible, kUsedLeak, kOtherError, kLiveLeak, kMeant, kUnusedLeak, kFirstWarning };
  const std::size_t harmless = kFirstWarning + report::all_kinds().size();
  if (finding.suppressed) return {harmless + 1, 0};
  if (report::is_harmless(finding)) return {harmless, 0};
  // What fails the check must not be buried under what is let pass.
  const bool let_pass = fail_on == report::FailOn::visible && finding.proof && finding.proof->meant;
  if (report::is_visible(finding)) {
    const double share = static_cast<double>(*finding.proof->pixels) / static_cast<double>(finding.proof->of);
    return {let_pass ? kMeant : kVisible, 1 - share};
  }
  if (!report::is_error(finding.kind)) return {kFirstWarning + report::position_of(finding.kind), 0};
  if (!report::is_state_leak(finding.kind)) return {kOtherError, 0};
  if (let_pass) return {kMeant, 1};
  if (finding.used_by) return {kUsedLeak, 0};
  return {finding.live ? kLiveLeak : kUnusedLeak, 0};
}

// A path that is relative already may be another project's, such as the C library's, so it has to exist.
void make_files_relative(std::optional<report::Call>& call, const std::string& root_with_slash, View& view) {
  if (!call) return;
  for (report::Frame& frame : call->stack) {
    if (frame.file.empty()) continue;
    std::string file = fs::path(frame.file).lexically_normal();
    const bool below_root = root_with_slash != "/" && file.starts_with(root_with_slash);
    if (below_root) file.erase(0, root_with_slash.size());
    if (file.starts_with('/') || file.starts_with("../")) continue;
    std::error_code ignored;
    if (!below_root && !view.own_files.contains(file) && !fs::exists(view.source_root / file, ignored))
      continue;
    frame.file = *view.own_files.insert(std::move(file)).first;
  }
}

std::string block_key(const Finding& finding) {
  std::string key = label_of(finding) + '\n' + report::headline_of(finding) + '\n';
  if (const report::Call* call = report::blamed_call(finding)) {
    key += call->call.substr(0, call->call.find('('));
    if (!call->stack.empty()) key += report::place_of(call->stack.front());
  }
  return key;
}

std::vector<Block> blocks_of(std::vector<Finding> findings, report::FailOn fail_on) {
  std::vector<Block> blocks;
  std::unordered_map<std::string, std::size_t> positions;
  for (Finding& finding : findings) {
    const auto [position, is_new] = positions.try_emplace(block_key(finding), blocks.size());
    Block& block = is_new ? blocks.emplace_back() : blocks[position->second];
    if (!is_new && urgency_of(finding, fail_on) < urgency_of(block.lead(), fail_on))
      block.lead_position = block.findings.size();
    block.fails = block.fails || report::fails(finding, fail_on);
    block.findings.push_back(std::move(finding));
  }
  std::multimap<Urgency, Block> ranked;
  for (Block& block : std::exchange(blocks, {}))
    ranked.emplace(urgency_of(block.lead(), fail_on), std::move(block));
  for (auto& [urgency, block] : ranked) blocks.push_back(std::move(block));
  return blocks;
}

// A killed process's report can hold findings of a region that it does not list yet.
std::vector<RegionView> regions_of(const std::vector<report::Region>& listed, std::vector<Block>& blocks) {
  std::vector<RegionView> regions;
  std::unordered_map<std::string, std::size_t> positions;
  const auto region_named = [&](const std::string& name) -> RegionView& {
    const auto [position, is_new] = positions.try_emplace(name, regions.size());
    if (is_new) regions.emplace_back().region.name = name;
    return regions[position->second];
  };
  for (const report::Region& region : listed) region_named(region.name).region = region;
  for (std::size_t position = 0; position < blocks.size(); ++position) {
    Block& block = blocks[position];
    RegionView& region = region_named(block.lead().region);
    block.region_runs = region.region.runs;
    region.blocks.push_back(position);
    region.fails = region.fails || block.fails;
    std::size_t& unsuppressed = report::is_error(block.lead().kind) ? region.errors : region.warnings;
    (block.lead().suppressed ? region.suppressed : unsuppressed) += block.findings.size();
  }
  return regions;
}

}  // namespace

void rank_by_evidence(report::Report& report, report::FailOn fail_on) {
  if (!report::has_proofs(report)) return;
  std::multimap<Urgency, Finding> ranked;
  for (Finding& finding : std::exchange(report.findings, {}))
    ranked.emplace(urgency_of(finding, fail_on), std::move(finding));
  for (auto& [urgency, finding] : ranked) report.findings.push_back(std::move(finding));
}

View view_of(report::Report report, const std::vector<std::string>& unused_rules, const Options& options,
             bool colour) {
  View view;
  const report::FailOn fail_on = options.policy(report.automatic);
  view.verdict = report::verdict(report, fail_on);
  view.whole = view.verdict != report::Verdict::none && report::obstacles(report).empty();
  view.summary = report::summary(report, fail_on);
  for (const std::string& note : report.notes) view.notes.push_back(report::printable(note));
  view.notes.insert(view.notes.end(), unused_rules.begin(), unused_rules.end());
  view.source_root = source_root_for(options);
  const std::string root_with_slash = view.source_root / "";
  for (Finding& finding : report.findings) {
    make_files_relative(finding.set_by, root_with_slash, view);
    make_files_relative(finding.used_by, root_with_slash, view);
    if (finding.proof) make_files_relative(finding.proof->call, root_with_slash, view);
  }
  view.blocks = blocks_of(std::move(report.findings), fail_on);
  view.regions = regions_of(report.regions, view.blocks);
  view.processes = std::move(report.processes);
  if (report.automatic) view.parties = std::move(report.parties);
  view.verbose = options.verbose;
  view.colour = colour;
  return view;
}

const char* result_of(const RegionView& region, const View& view) {
  if (region.fails) return "failed";
  if (region.region.runs == 0) return "skipped";
  return view.whole ? "passed" : "undecided";
}

std::string label_of(const Finding& finding) {
  return std::string(finding.suppressed ? "suppressed" : report::severity_of(finding.kind));
}

std::string frequency_of(const Block& block) {
  const Finding& lead = block.lead();
  const std::string how_often =
      lead.count <= block.region_runs
          ? fmt::format("{} of {}", lead.count, report::counted(block.region_runs, "run"))
          : report::counted(lead.count, "time");
  return fmt::format("{}, from frame {}{}", how_often, lead.first_frame, lead.restored ? ", restored" : "");
}

bool is_folded_as_harmless(const Block& block, const View& view) {
  return !view.verbose && !block.lead().suppressed && report::is_harmless(block.lead());
}

std::string harmless_line(const View& view, const std::vector<std::size_t>& positions) {
  constexpr std::size_t kMostNames = 8;
  std::vector<std::string> names;
  bool fails = false;
  for (const std::size_t position : positions) {
    const Block& block = view.blocks[position];
    if (!is_folded_as_harmless(block, view)) continue;
    fails = fails || block.fails;
    for (const Finding& finding : block.findings) names.push_back(report::subject_of(finding));
  }
  if (names.empty()) return {};
  const std::string values = report::counted(names.size(), "value");
  if (names.size() > kMostNames) {
    names.resize(kMostNames);
    names.emplace_back("...");
  }
  return fmt::format("{} changed no pixel: {}{}", values, report::joined(names, ", "),
                     fails ? " (let pass only by --fail-on visible)" : "");
}

std::string harmless_line(const View& view) {
  std::vector<std::size_t> all(view.blocks.size());
  std::iota(all.begin(), all.end(), 0);
  return harmless_line(view, all);
}

std::optional<report::Call> other_call_of_proof(const Finding& finding) {
  if (!finding.proof || !finding.proof->call) return std::nullopt;
  const report::Call& call = *finding.proof->call;
  const auto offset = &report::Frame::offset;
  const bool same = finding.used_by && finding.used_by->call == call.call &&
                    std::ranges::equal(finding.used_by->stack, call.stack, {}, offset, offset);
  return same ? std::nullopt : finding.proof->call;
}

std::string why_unused(const Finding& finding) {
  if (!report::is_state_leak(finding.kind) || finding.used_by) return {};
  return finding.live ? "no call yet, but the value was still in place when the process stopped"
                      : "no later call";
}

}  // namespace glstatewatch::cli
