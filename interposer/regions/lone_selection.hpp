// A selection that takes in every GL call has separated nothing, so it cannot pass.
#pragma once

#include "findings/upkeep.hpp"
#include "parties/known.hpp"
#include "runs/events.hpp"
#include "support/options.hpp"

namespace glstatewatch {

struct LoneSelection {
  // For a GL call from outside the selection.
  static void note_hosts_call(Call& call) {
    if (!has_other_side.load(std::memory_order_relaxed) && !only_opens_window(call)) has_other_side = true;
  }

  static void on(const RunBegan& event) {
    std::atomic<bool>& seen = event.run.opener == Opener::selected_code ? has_selected_run : has_other_side;
    if (!seen.load(std::memory_order_relaxed)) seen = true;
  }

  static void on(const ReportClosing& /*event*/) {
    if (options().automatic || !has_selected_run || has_other_side) return;
    journal().gap(
        "the selection takes in every GL call, so it separates no SDK from a host; under Python or Java, "
        "mark the SDK's calls instead");
  }

  [[gnu::cold]] static bool only_opens_window(Call& call) {
    const Module* caller = call.stack().caller();
    const std::string_view function = call.function.name();
    if (caller == nullptr || !(function.starts_with("glGet") || function == "glClear")) return false;
    const parties::KnownRule* rule = parties::rule_for_module(*caller);
    return rule != nullptr && rule->party == parties::kHelper;
  }

  static inline constinit std::atomic<bool> has_selected_run = false;
  static inline constinit std::atomic<bool> has_other_side = false;
};

}  // namespace glstatewatch
