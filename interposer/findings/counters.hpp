// Counts that one thread raises without a lock or a shared cache line, and that any thread may read.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "process/author.hpp"
#include "process/modules.hpp"
#include "support/attachments.hpp"

namespace glstatewatch {

class Tally {
 public:
  void add(std::uint64_t more = 1) { count_.store(get() + more, std::memory_order_relaxed); }
  std::uint64_t take() { return count_.exchange(0, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t get() const { return count_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> count_ = 0;
};

struct FindingEntry;

struct alignas(64) RegionCounter {
  std::string name;
  Tally runs;
  Tally skipped;
  Tally begun;  // Of runs that were not skipped. Those that are not `closed` at the end were never judged.
  Tally closed;
  Attachments<RegionCounter, 8> attachments;  // For the counting thread alone.
};

struct alignas(64) FindingCounter {
  [[nodiscard]] std::uint64_t total() const {
    const Tally* more = shared_count.load(std::memory_order_acquire);
    return count.get() + (more == nullptr ? 0 : more->get());
  }

  FindingEntry* entry = nullptr;  // Under the journal's lock.
  Tally count;
  std::atomic<const Tally*> shared_count = nullptr;  // Of runs that each make it once. Set under that lock.
  std::atomic<int> live = 0;  // Leaked values that are neither read nor overwritten yet.
  std::atomic<bool> used = false;
  std::atomic<bool> relied_on = false;
  Author author;                         // Of a leak.
  std::atomic<bool> unfollowed = false;  // A leaked value was let go, so it counts as used.
  std::atomic<bool> unrestored = false;
  bool names_hosts_call = false;               // Of a stale value. For the counting thread alone.
  std::atomic<bool> where_host_draws = false;  // Known only under --auto.
};

struct CallerCounter {
  const Module* module = nullptr;
  std::string function;
  Tally calls;
  std::atomic<bool> selected = false;
  std::atomic<bool> in_hosts_context = false;
};

}  // namespace glstatewatch
