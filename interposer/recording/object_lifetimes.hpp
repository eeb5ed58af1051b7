// Follows the creation and deletion of objects.
#pragma once

#include "runs/events.hpp"

namespace glstatewatch {

struct ObjectLifetimes {
  // Deleted, but alive while it is current.
  struct DoomedProgram {
    std::optional<ObjectFacts> object;
  };

  static std::uint64_t needs_key(Thread& thread) {
    return data_of<DoomedProgram>(*thread.context).object ? 1 : 0;
  }
  static void ask(Thread& thread, Needs& needs);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
};

}  // namespace glstatewatch
