// A judged report, arranged for people to read.
#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "cli/options.hpp"
#include "report/model.hpp"
#include "report/verdict.hpp"

namespace glstatewatch::cli {

// Findings that one call site caused, such as the four values of a blend function.
struct Block {
  std::vector<report::Finding> findings;
  std::size_t lead_position = 0;
  std::uint64_t region_runs = 0;
  bool fails = false;

  // The most harmful finding, which speaks for the block.
  [[nodiscard]] const report::Finding& lead() const { return findings[lead_position]; }
};

struct RegionView {
  report::Region region;
  std::vector<std::size_t> blocks;  // Positions in View::blocks.
  std::size_t errors = 0;
  std::size_t warnings = 0;
  std::size_t suppressed = 0;
  bool fails = false;
};

struct View {
  report::Verdict verdict = report::Verdict::none;
  bool whole = false;         // Something was watched, the program did not fail, and nothing was lost.
  std::vector<Block> blocks;  // The most harmful first.
  std::vector<RegionView> regions;
  std::vector<report::Process> processes;
  std::vector<report::Party> parties;  // Empty unless --auto chose the regions.
  std::vector<std::string> notes;      // Printable, as is the summary.
  std::vector<std::string> summary;
  std::filesystem::path source_root;  // Source files below it have been made relative to it.
  std::set<std::string> own_files;    // Those files.
  bool verbose = false;
  bool colour = false;
};

// Puts the findings of a report that has proofs in the order in which they are printed.
void rank_by_evidence(report::Report& report, report::FailOn fail_on);

View view_of(report::Report report, const std::vector<std::string>& unused_rules, const Options& options,
             bool colour);

// "failed", "passed", "skipped" or, where the run as a whole is in doubt, "undecided".
const char* result_of(const RegionView& region, const View& view);

// "error", "warning" or "suppressed".
std::string label_of(const report::Finding& finding);

// "600 of 600 runs, from frame 0".
std::string frequency_of(const Block& block);

// Whether all of its findings are harmless, so that `harmless_line` stands for it.
bool is_folded_as_harmless(const Block& block, const View& view);

// "2 values change no pixel: ...", for those of the blocks that are folded as harmless. Empty if none is.
std::string harmless_line(const View& view, const std::vector<std::size_t>& positions);
std::string harmless_line(const View& view);

// The call that a proof is about, unless that is the finding's `used_by`.
std::optional<report::Call> other_call_of_proof(const report::Finding& finding);

// What to say of a leak that has no `used_by`; empty for other findings.
std::string why_unused(const report::Finding& finding);

}  // namespace glstatewatch::cli
