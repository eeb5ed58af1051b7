// Sums the threads' counters into a report.
#include <algorithm>

#include "findings/journal.hpp"
#include "support/flat_index.hpp"

namespace glstatewatch {
namespace {

std::vector<report::Caller> by_module(
    const std::deque<std::tuple<const Module*, std::string, Tally>>& callers) {
  std::map<const Module*, std::map<std::string, std::uint64_t>> calls;
  for (const auto& [module, function, tally] : callers) calls[module][function] += tally.get();
  std::vector<report::Caller> modules;
  for (const auto& [module, functions] : calls) {
    report::Caller& caller = modules.emplace_back();
    caller.module = module != nullptr ? module->name : "";
    caller.executable = module != nullptr && module->is_executable;
    caller.function =
        std::ranges::max_element(functions, {}, [](const auto& each) { return each.second; })->first;
    for (const auto& [function, count] : functions) caller.calls += count;
  }
  std::ranges::sort(modules, std::greater(), &report::Caller::calls);
  return modules;
}

}  // namespace

std::uint64_t Journal::runs_of(const std::string& region) const {
  std::uint64_t runs = 0;
  for (const RegionCounter* counter : regions_.at(region)) runs += counter->runs.get();
  return runs;
}

std::uint64_t Journal::signature() const {
  std::uint64_t hash = frames;
  for (const RegionCounter& counter : region_counters_)
    hash = mix(hash, counter.runs.get() + counter.skipped.get());
  for (const FindingCounter& counter : finding_counters_)
    hash = mix(mix(hash, counter.count.get()), counter.live);
  for (const auto& caller : callers_) hash = mix(hash, std::get<Tally>(caller).get());
  return hash;
}

report::Report Journal::to_report() {
  report::Report whole = report_;
  report::Process& process = whole.processes.front();
  process.frames = frames;
  whole.callers = by_module(callers_);
  for (const std::string& name : region_order_) {
    report::Region& region = whole.regions.emplace_back(report::Region{name, runs_of(name), 0});
    for (const RegionCounter* counter : regions_.at(name)) region.skipped += counter->skipped.get();
  }
  for (const FindingEntry& entry : findings_) {
    if (entry.unless_engine != nullptr || entry.counters.empty()) continue;
    report::Finding& finding = whole.findings.emplace_back(entry.finding);
    std::uint64_t count = 0;
    bool live = false;
    for (const FindingCounter* counter : entry.counters) {
      count += counter->count.get();
      live = live || counter->live > 0;
    }
    // A finding that is being added has not been counted yet.
    if (count != 0) {
      finding.count = count;
      finding.live = live && !finding.used_by && (process.stopped || !process.complete);
    }
  }
  for (const Provisional* source : provisional_) {
    if (auto finding = source->finding()) {
      suppressions_.apply(*finding);
      whole.findings.push_back(std::move(*finding));
    }
  }
  return whole;
}

}  // namespace glstatewatch
