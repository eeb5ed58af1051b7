// Sums the threads' counters into a report.
#include <algorithm>

#include "findings/journal.hpp"
#include "support/flat_index.hpp"
#include "support/options.hpp"

namespace glstatewatch {
namespace {

std::vector<report::Caller> by_module(const std::deque<CallerCounter>& counters) {
  std::map<const Module*, std::vector<const CallerCounter*>> grouped;
  for (const CallerCounter& counter : counters) grouped[counter.module].push_back(&counter);
  std::vector<report::Caller> modules;
  for (const auto& [module, group] : grouped) {
    report::Caller& caller = modules.emplace_back();
    caller.module = module != nullptr ? module->name : "";
    caller.executable = module != nullptr && module->is_executable;
    caller.own_context = true;
    std::map<std::string, std::uint64_t> functions;
    for (const CallerCounter* counter : group) {
      functions[counter->function] += counter->calls.get();
      caller.calls += counter->calls.get();
      caller.selected = caller.selected || counter->selected;
      caller.own_context = caller.own_context && !counter->in_hosts_context;
    }
    caller.function =
        std::ranges::max_element(functions, {}, [](const auto& each) { return each.second; })->first;
  }
  std::ranges::sort(modules, std::greater(), &report::Caller::calls);
  return modules;
}

// Most guests leave values that their host never reads, and a game is mostly ended by a stop.
bool has_had_its_chance(const FindingCounter& leak, const report::Finding& finding, std::uint64_t frames) {
  return options().automatic && options().fail_on == report::FailOn::visible &&
         (!leak.where_host_draws || frames >= finding.first_frame + 2);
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
    hash = mix(mix(hash, counter.total()), counter.live);
  for (const auto& caller : callers_) hash = mix(hash, caller.calls.get());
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
    bool unfollowed = false;
    for (const FindingCounter* counter : entry.counters) {
      count += counter->total();
      live = live || (counter->live > 0 && !has_had_its_chance(*counter, finding, frames));
      unfollowed = unfollowed || counter->unfollowed;
      if (counter->unrestored) finding.restored = false;
    }
    // A finding that is being added has not been counted yet.
    if (count != 0) {
      finding.count = count;
      finding.live = !finding.used_by && (unfollowed || (live && (process.stopped || !process.complete)));
      if (finding.live && unfollowed && finding.hint.empty())
        finding.hint = "not all of these leaks were followed to a reader, so it counts as used";
    }
  }
  for (const Provisional* source : provisional_) {
    if (auto finding = source->finding()) {
      suppressions_.apply(*finding);
      whole.findings.push_back(std::move(*finding));
    }
  }
  std::erase_if(whole.regions, [&](const report::Region& each) { return withdrawn_.contains(each.name); });
  std::erase_if(whole.findings,
                [&](const report::Finding& each) { return withdrawn_.contains(each.region); });
  return whole;
}

}  // namespace glstatewatch
