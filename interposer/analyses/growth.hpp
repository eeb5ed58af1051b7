// Tells a region whose live objects keep growing from one that sets up, or fills a cache.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "report/model.hpp"

namespace glstatewatch {

struct Growth;

// One place that creates objects.
struct GrowthSite {
  Growth* growth = nullptr;
  report::Call call;
  std::atomic<std::int64_t> live = 0;

  void count(std::int64_t change);
};

// The objects of one type that one region created. All but the atomics is under the journal's lock.
struct Growth {
  std::string region;
  std::string type;
  std::atomic<std::int64_t> live = 0;
  std::atomic<std::int64_t> highest = 0;
  std::map<std::string, GrowthSite> sites;

  void note_new_high(std::uint64_t run, std::uint64_t frame);

  // A finding while it is still growing after this many runs.
  [[nodiscard]] std::optional<report::Finding> finding(std::uint64_t runs) const;

 private:
  std::uint64_t new_highs_ = 0;
  std::uint64_t first_run_ = 0;
  std::uint64_t last_run_ = 0;
  std::uint64_t first_frame_ = 0;
  std::int64_t first_high_ = 0;
  const GrowthSite* busiest_ = nullptr;
};

inline void GrowthSite::count(std::int64_t change) {
  live += change;
  growth->live += change;
}

}  // namespace glstatewatch
