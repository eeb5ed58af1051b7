#include "analyses/objects/growth.hpp"

#include <algorithm>
#include <map>

namespace glstatewatch {
namespace {

// docs/regions.md states these.
constexpr std::uint64_t kSteadyHighs = 16;
constexpr std::uint64_t kSlowHighs = 8;
constexpr std::uint64_t kSlowRuns = 64;
constexpr std::uint64_t kGapsToLevelOff = 3;

// The caller alone may be a helper that all creations go through.
constexpr std::size_t kFramesOfSite = 3;

struct Population;

// One place that creates objects.
struct Site final : Census {
  void count(std::int64_t change);
  void note_loss() override;

  Population* population = nullptr;
  report::Call call;
  std::atomic<std::int64_t> live = 0;
};

// The objects of one type that one region created. All but the atomics is under the journal's lock.
struct Population final : Provisional {
  void note_new_high() {
    highest = live.load();
    lost_with_contexts = 0;
    last_run = journal().runs_of(region);
    if (new_highs++ == 0) {
      first_run = last_run;
      first_frame = journal().frames;
      first_high = highest;
    }
    busiest = &std::ranges::max_element(sites, {}, [](const auto& site) {
                 return site.second.live.load();
               })->second;
  }

  // While it is still growing.
  [[nodiscard]] std::optional<report::Finding> finding() const override {
    const std::uint64_t span = last_run - first_run;
    if (new_highs < (span >= kSlowRuns ? kSlowHighs : kSteadyHighs)) return std::nullopt;
    const std::uint64_t runs = journal().runs_of(region);
    if ((runs - std::min(runs, last_run)) * (new_highs - 1) > kGapsToLevelOff * span) return std::nullopt;
    // What was deleted again was loaded, not lost. To die with its context is not that.
    if (2 * (live + lost_with_contexts) < first_high + highest) return std::nullopt;
    report::Finding finding;
    finding.region = region;
    finding.kind = report::Kind::object_leak;
    finding.object = {std::string(name_of(type)), std::nullopt, ""};
    finding.before = {first_high};
    finding.after = {highest.load()};
    finding.count = new_highs;
    finding.first_frame = first_frame;
    finding.set_by = busiest->call;
    finding.id = id_of(finding);
    return finding;
  }

  std::string region;
  ObjectType type = ObjectType::none;
  std::atomic<std::int64_t> live = 0;
  std::atomic<std::int64_t> highest = 0;
  std::atomic<std::int64_t> lost_with_contexts = 0;  // Since the last high.
  std::map<std::uint64_t, Site> sites;
  std::uint64_t new_highs = 0;
  std::uint64_t first_run = 0;
  std::uint64_t last_run = 0;
  std::uint64_t first_frame = 0;
  std::int64_t first_high = 0;
  const Site* busiest = nullptr;
};

struct OfJournal {
  std::map<std::pair<std::string, ObjectType>, Population> populations;
};

void Site::count(std::int64_t change) {
  live += change;
  population->live += change;
}

void Site::note_loss() {
  count(-1);
  ++population->lost_with_contexts;
}

struct GrowthOfThread {
  // A run may make and delete objects by the hundred, and only its end needs the sum.
  void count(Site& site, std::int64_t change) {
    if (&site != busy) pass_on();
    busy = &site;
    uncounted += change;
  }

  void pass_on() {
    if (uncounted != 0) busy->count(std::exchange(uncounted, 0));
  }

  std::unordered_map<std::uint64_t, Site*> sites;
  Site* busy = nullptr;
  std::int64_t uncounted = 0;
};

struct GrowthOfRun {
  std::vector<Population*> added_to;
  bool has_counted = false;
};

// The site of the last object that was made from it.
struct GrowthOfStack {
  const RegionCounter* region = nullptr;
  Site* site = nullptr;
};

[[gnu::cold]] Site& add_site(const std::string& region, ObjectType type, std::uint64_t place,
                             report::Call call) {
  const std::scoped_lock lock(journal().mutex);
  const auto [entry, is_new] = data_of<OfJournal>(journal()).populations.try_emplace({region, type});
  Population& population = entry->second;
  if (is_new) {
    population.region = region;
    population.type = type;
    journal().add_provisional(population);
  }
  Site& site = population.sites[place];
  if (site.population == nullptr) {
    site.population = &population;
    site.call = std::move(call);
  }
  return site;
}

[[gnu::noinline]] Site& find_site(Call& call, const RegionCounter& region, ObjectType type) {
  std::uint64_t place = static_cast<std::uint64_t>(type);
  for (const StackFrame& frame : call.stack().frames | std::views::take(kFramesOfSite))
    place = mix(mix(place, reinterpret_cast<std::uintptr_t>(frame.module)), frame.offset);
  Site*& site =
      data_of<GrowthOfThread>(call.thread).sites[mix(place, reinterpret_cast<std::uintptr_t>(&region))];
  if (site == nullptr) site = &add_site(region.name, type, place, call.record()->describe());
  return *site;
}

Site& site_of(Call& call, const RegionCounter& region, ObjectType type) {
  auto& last = data_of<GrowthOfStack>(call.stack());
  if (last.region != &region || last.site->population->type != type)
    last = {&region, &find_site(call, region, type)};
  return *last.site;
}

void count_in_run(Thread& thread, Site& site, std::int64_t change) {
  data_of<GrowthOfThread>(thread).count(site, change);
  data_of<GrowthOfRun>(*thread.innermost).has_counted = true;
}

[[gnu::noinline]] void note_new_highs(Thread& thread, GrowthOfRun& own) {
  data_of<GrowthOfThread>(thread).pass_on();
  for (Population* population : own.added_to) {
    if (population->live <= population->highest) continue;
    const std::scoped_lock lock(journal().mutex);
    if (population->live > population->highest) population->note_new_high();
  }
  own.added_to.clear();
  own.has_counted = false;
}

void note_new_highs(Thread& thread, const Run& run) {
  auto* own = run.attachments.find<GrowthOfRun>();
  if (own != nullptr && own->has_counted) note_new_highs(thread, *own);
}

}  // namespace

void Growth::on(const ObjectMade& event) {
  Run* run = event.call.thread.innermost;
  if (run == nullptr) return;
  Site& site = site_of(event.call, *run->region, event.object.key.type);
  event.object.census = &site;
  count_in_run(event.call.thread, site, 1);
  std::vector<Population*>& added_to = data_of<GrowthOfRun>(*run).added_to;
  if (std::ranges::find(added_to, site.population) == added_to.end()) added_to.push_back(site.population);
}

void Growth::on(const ObjectDeleted& event) {
  if (event.object.census == nullptr) return;
  auto& site = static_cast<Site&>(*event.object.census);
  event.call.thread.innermost != nullptr ? count_in_run(event.call.thread, site, -1) : site.count(-1);
}

void Growth::on(const RunEnded& event) { note_new_highs(event.thread, event.run); }
void Growth::on(const LoanEnded& event) { note_new_highs(event.thread, event.run); }

void Growth::on(const RunCutShort& event) {
  data_of<GrowthOfThread>(event.thread).pass_on();
  data_of<GrowthOfRun>(event.run).added_to.clear();
}

void Growth::on(const Forked& event) { data_of<GrowthOfThread>(event.thread) = {}; }

}  // namespace glstatewatch
