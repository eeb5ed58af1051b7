// Gathers the evidence about parties: for --auto, and, until the first region, to say what --auto would
// watch.
#pragma once

#include "findings/journal.hpp"
#include "findings/upkeep.hpp"
#include "parties/roster.hpp"
#include "runs/events.hpp"
#include "support/options.hpp"

namespace glstatewatch {

struct PartyLearning {
  static constexpr bool kWithoutContext = true;

  static bool is_on() {
    return options().automatic ||
           (!options().names_code() && !journal().has_regions.load(std::memory_order_relaxed));
  }

  // Whose call it is. Each stack's first call is taken as evidence, so the same stack never needs this twice
  // within one `parties::revision`.
  static parties::Attribution examine(Call& call);

  // For the library that a swap call goes to, and that is not GL's. Null if it is the host's, or a helper.
  static parties::Participant* note_swap_hook(const Module& module);

  static void ask(Thread& thread, Needs& needs);
  static void on(const CallArrives& event);
  static void on(const ContextSwitched& event);
  static void on(const ObjectMade& event);
  static void on(const FrameEnded& event);
  static void on(const FirstRegion& event);
  static void on(const ReportClosing& event);
  static void on(const Forked& event);
};

}  // namespace glstatewatch
