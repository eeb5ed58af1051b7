// `object_leak`: tells a region whose live objects keep growing from one that sets up, or fills a cache.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct Growth {
  static void on(const ObjectMade& event);
  static void on(const ObjectDeleted& event);
  static void on(const RunEnded& event);
  static void on(const LoanEnded& event);
  static void on(const RunCutShort& event);
  static void on(const Forked& event);
};

}  // namespace glstatewatch
