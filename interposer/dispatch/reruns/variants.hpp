// The scripts that one region's runs may follow.
#pragma once

#include <bit>
#include <memory>

#include "dispatch/reruns/script.hpp"

namespace glstatewatch {

// A script, with the counters that its findings have in this region. A frame may have thousands of regions,
// so a rerun touches only the first cache line.
struct alignas(64) Variant {
  static constexpr std::size_t kMostCounted = 24;

  Variant() = default;
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;
  ~Variant() = default;

  [[nodiscard]] std::span<const Draft::Counted> counted() const { return {counters.data(), counter_count}; }
  [[nodiscard]] bool has_script() const {
    return script != nullptr && script->holds && script->identity == identity;
  }

  void count_for(std::span<const Draft::Counted> findings);

  void count_rerun() {
    reruns.add();
    for (std::uint32_t left = counted_singly; left != 0; left &= left - 1)
      counters[std::countr_zero(left)].counter->count.add();
  }

  Script* script = nullptr;
  std::uint64_t identity = 0;  // Another script may have taken its place.
  std::uint64_t until = 0;     // By the region's count of runs.
  std::uint64_t next_due = 0;  // These two are its draft's.
  std::uint8_t suspect_draws = 0;
  std::uint8_t counter_count = 0;
  bool was_followed = false;
  std::uint32_t counted_singly = 0;  // A bit for each counter whose shared count is not `reruns`.
  Tally reruns;

  // Whose rerun came after its last. They are tried first, and fetched into the cache ahead of that.
  RegionCounter* next_region = nullptr;
  Variant* next = nullptr;

  Variant* sibling = this;  // They form a ring.
  std::array<Draft::Counted, kMostCounted> counters{};
};

class Variants {
 public:
  [[nodiscard]] Variant& first() { return first_; }

  template <class Visit>
  void for_each(Visit visit) {
    visit(first_);
    for (const auto& each : others_) visit(*each);
  }

  // For a run that no script serves. Scripts that nobody follows are written ever more rarely.
  bool wants_draft() {
    if (newest_ != nullptr && newest_->was_followed) {
      newest_ = nullptr;
      pause_ /= 4;
      runs_to_wait_ = 0;
    }
    if (runs_to_wait_ != 0) {
      --runs_to_wait_;
      return false;
    }
    runs_to_wait_ = pause_ = (2 * pause_) + 1;
    return true;
  }

  Variant& place_for(std::uint64_t identity) {
    Variant* found = nullptr;
    for_each([&](Variant& each) {
      if (each.identity == identity || (found == nullptr && !each.has_script())) found = &each;
    });
    if (found == nullptr && others_.size() == kMostOthers) found = last_placed_->sibling;
    if (found == nullptr) {
      found = others_.emplace_back(std::make_unique<Variant>()).get();
      found->sibling = std::exchange(first_.sibling, found);
    }
    found->was_followed = false;
    return *(newest_ = last_placed_ = found);
  }

  // Whatever a thread has left here.
  void forget() {
    for_each([](Variant& each) {
      each.script = nullptr;
      each.identity = each.until = 0;
      each.next = nullptr;
    });
    is_listed = false;
  }

  bool is_listed = false;  // By the thread.

 private:
  static constexpr std::size_t kMostOthers = 7;

  std::uint8_t pause_ = 0;
  std::uint8_t runs_to_wait_ = 0;
  Variant* newest_ = nullptr;  // Until it is seen to be followed.
  Variant* last_placed_ = nullptr;
  std::vector<std::unique_ptr<Variant>> others_;
  Variant first_;
};

}  // namespace glstatewatch
