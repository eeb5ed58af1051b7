#pragma once

#include <algorithm>
#include <ctime>
#include <vector>

inline double nanoseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

// The median is deaf to the first, slow repeats and to interruptions.
template <class Body>
double median_nanoseconds(int repeats, Body body) {
  std::vector<double> times(repeats);
  for (double& time : times) {
    const double start = nanoseconds_now();
    body();
    time = nanoseconds_now() - start;
  }
  std::nth_element(times.begin(), times.begin() + repeats / 2, times.end());
  return times[repeats / 2];
}
