#include "analyses/growth.hpp"

#include <algorithm>

namespace glstatewatch {
namespace {

// docs/regions.md states these.
constexpr std::uint64_t kSteadyHighs = 16;
constexpr std::uint64_t kSlowHighs = 8;
constexpr std::uint64_t kSlowRuns = 64;
constexpr std::uint64_t kGapsToLevelOff = 3;

}  // namespace

void Growth::note_new_high(std::uint64_t run, std::uint64_t frame) {
  highest = live.load();
  if (new_highs_++ == 0) {
    first_run_ = run;
    first_frame_ = frame;
    first_high_ = highest;
  }
  last_run_ = run;
  busiest_ =
      &std::ranges::max_element(sites, {}, [](const auto& site) { return site.second.live.load(); })->second;
}

std::optional<report::Finding> Growth::finding(std::uint64_t runs) const {
  const std::uint64_t span = last_run_ - first_run_;
  if (new_highs_ < (span >= kSlowRuns ? kSlowHighs : kSteadyHighs)) return std::nullopt;
  const std::uint64_t runs_since = runs - std::min(runs, last_run_);
  if (runs_since * (new_highs_ - 1) > kGapsToLevelOff * span) return std::nullopt;
  report::Finding finding;
  finding.region = region;
  finding.kind = report::Kind::object_leak;
  finding.object = {type, std::nullopt, ""};
  finding.before = {first_high_};
  finding.after = {highest.load()};
  finding.count = new_highs_;
  finding.first_frame = first_frame_;
  finding.set_by = busiest_->call;
  finding.id = id_of(finding);
  return finding;
}

}  // namespace glstatewatch
