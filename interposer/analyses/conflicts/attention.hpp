// Following every write and read costs a hook for nearly each call, so it is done in short spells: at the
// start, in each region's first runs, after something suspect, and now and then.
#pragma once

#include <atomic>
#include <cstdint>

namespace glstatewatch::attention {

// Odd during a spell.
inline constinit std::atomic<std::uint32_t> changes = 1;

// What is known from another spell may have been outdated by calls that nobody saw.
inline std::uint32_t spell() { return changes.load(std::memory_order_relaxed); }
inline bool is_paid() { return (spell() & 1U) != 0; }

// Whether only the frame count has called for this spell.
inline constinit std::atomic<bool> is_periodic = false;

// Starts a spell, or prolongs this one.
void pay();

// The same, but ever more rarely for one cause, since a correct program may give it in each frame.
[[gnu::cold]] void suspect(std::uint64_t cause);

void count_call();
void count_frame(std::uint64_t frame, bool has_regions);

}  // namespace glstatewatch::attention
