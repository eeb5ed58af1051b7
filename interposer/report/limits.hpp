// Past any of these a report is marked as truncated, or a file is refused.
#pragma once

#include <cstddef>

namespace glstatewatch::report {

inline constexpr std::size_t kMaxRegions = 50'000;
inline constexpr std::size_t kMaxNesting = 256;
inline constexpr std::size_t kMaxFindings = 100'000;
inline constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30U;
inline constexpr int kMaxJsonDepth = 64;

// A summary counts the rest.
inline constexpr std::size_t kMaxPrintedObstacles = 20;

// Longer names are cut and given a hash of the whole, so that they stay distinct.
inline constexpr std::size_t kMaxRegionNameBytes = 1024;

}  // namespace glstatewatch::report
