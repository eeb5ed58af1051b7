#include "cli/format/view.hpp"

#include <fmt/core.h>

#include <map>
#include <unordered_map>
#include <utility>

#include "cli/source_root.hpp"
#include "report/wording.hpp"

namespace glstatewatch::cli {
namespace fs = std::filesystem;
namespace {

using report::Finding;

// The lower, the sooner it is printed.
std::size_t urgency_of(const Finding& finding) {
  constexpr std::size_t kUsedLeak = 0;
  constexpr std::size_t kOtherError = 1;
  constexpr std::size_t kLiveLeak = 2;
  constexpr std::size_t kUnusedLeak = 3;
  constexpr std::size_t kFirstWarning = 4;
  if (finding.suppressed) return kFirstWarning + report::all_kinds().size();
  if (!report::is_error(finding.kind)) return kFirstWarning + report::position_of(finding.kind);
  if (!report::is_state_leak(finding.kind)) return kOtherError;
  if (finding.used_by) return kUsedLeak;
  return finding.live ? kLiveLeak : kUnusedLeak;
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
    if (!is_new && urgency_of(finding) < urgency_of(block.lead()))
      block.lead_position = block.findings.size();
    block.fails = block.fails || report::fails(finding, fail_on);
    block.findings.push_back(std::move(finding));
  }
  std::multimap<std::size_t, Block> ranked;
  for (Block& block : std::exchange(blocks, {})) ranked.emplace(urgency_of(block.lead()), std::move(block));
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

View view_of(report::Report report, const std::vector<std::string>& unused_rules, const Options& options,
             bool colour) {
  View view;
  view.verdict = report::verdict(report, options.fail_on);
  view.whole = view.verdict != report::Verdict::none && report::obstacles(report).empty();
  view.summary = report::summary(report, options.fail_on);
  for (const std::string& note : report.notes) view.notes.push_back(report::printable(note));
  view.notes.insert(view.notes.end(), unused_rules.begin(), unused_rules.end());
  view.source_root = source_root_for(options);
  const std::string root_with_slash = view.source_root / "";
  for (Finding& finding : report.findings) {
    make_files_relative(finding.set_by, root_with_slash, view);
    make_files_relative(finding.used_by, root_with_slash, view);
  }
  view.blocks = blocks_of(std::move(report.findings), options.fail_on);
  view.regions = regions_of(report.regions, view.blocks);
  view.processes = std::move(report.processes);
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

std::string why_unused(const Finding& finding) {
  if (!report::is_state_leak(finding.kind) || finding.used_by) return {};
  return finding.live ? "no call yet, but the value was still in place when the process stopped"
                      : "no later call";
}

}  // namespace glstatewatch::cli
