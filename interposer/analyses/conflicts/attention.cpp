#include "analyses/conflicts/attention.hpp"

#include <array>
#include <bit>

#include "support/flat_index.hpp"

namespace glstatewatch::attention {
namespace {

// A spell ends with the first of these. Three swaps hold two whole frames.
constexpr std::int64_t kCalls = 100'000;
constexpr std::int64_t kSwaps = 3;

constinit std::atomic<std::int64_t> calls_left = 2 * kCalls;
constinit std::atomic<std::int64_t> swaps_left = kSwaps;
constinit std::array<std::atomic<std::uint32_t>, 4096> suspicions{};

void prolong() {
  calls_left = kCalls;
  swaps_left = kSwaps;
  changes |= 1U;
}

void end() {
  std::uint32_t now = spell();
  if ((now & 1U) != 0) changes.compare_exchange_strong(now, now + 1);
}

}  // namespace

void pay() {
  is_periodic = false;
  prolong();
}

void suspect(std::uint64_t cause) {
  if (is_paid()) return;
  // The 1st, 256th and 65536th time: a cause that comes a thousand times a frame is soon ignored too.
  const std::uint32_t times = ++suspicions[mix(0, cause) % suspicions.size()];
  if (std::has_single_bit(times) && std::countr_zero(times) % 8 == 0) pay();
}

void count_call() {
  // Threads may lose each other's counts, which only prolongs the spell.
  const std::int64_t left = calls_left.load(std::memory_order_relaxed);
  calls_left.store(left - 1, std::memory_order_relaxed);
  if (left <= 0) end();
}

void count_frame(std::uint64_t frame, bool has_regions) {
  constexpr std::uint64_t kEarlyFrame = 251;  // Primes, which fall in step with no pattern of the program's.
  constexpr std::uint64_t kInterval = 2039;
  if (!has_regions) return;
  if (frame % kInterval == kEarlyFrame) {
    // It starts at a swap, so one fewer holds as much.
    const bool starts = !is_paid();
    if (starts) is_periodic = true;
    prolong();
    if (starts) --swaps_left;
  } else if (is_paid() && --swaps_left <= 0) {
    end();
  }
}

}  // namespace glstatewatch::attention
