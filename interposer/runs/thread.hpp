// One thread's current context and open regions.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "contexts/context.hpp"
#include "findings/ledger.hpp"
#include "process/stack_cache.hpp"
#include "runs/touch_log.hpp"

namespace glstatewatch {

// The arguments of the make-current call that is in force.
struct Current {
  bool egl = false;
  std::uintptr_t display = 0;
  std::uintptr_t draw = 0;
  std::uintptr_t read = 0;
  std::uintptr_t context = 0;
  void* function = nullptr;
  bool one_surface = false;  // The function takes one surface for both uses.
};

enum class Opener : std::uint8_t { debug_group, debug_marker, marker, selected_code };

struct Deletion {
  ObjectType type;
  std::uint64_t name;
  std::string label;
  CallRef call;
  const Module* unless_engine;
  bool made_by_editor;
};

// One pass through a region. Runs are reused, so that their buffers are.
struct Run {
  // `like_first` says that a getter with no index has saved this index too.
  void note_touch(const Record& record, Mark& mark, const CallRef& call, Action action,
                  bool like_first) const {
    if (action == Action::disturb && mark.pending && mark.pending_action == Action::write) return;
    mark.pending = call;
    mark.pending_action = action;
    if (action == Action::disturb) return;
    if (!mark.written) {
      const table::Setting& setting = record.about();
      const bool pushed =
          ((setting.attribute_bits & ever_pushed[0]) | (setting.client_attribute_bits & ever_pushed[1])) != 0;
      const unsigned saved = mark.saved | (like_first ? log.saved_rows(record.setting) : 0);
      mark.unsaved = pushed || setting.paired ? 0 : home->gl().placements[record.setting].rows & ~saved;
    }
    if (action != Action::write) return;
    mark.written = true;
    mark.writer = call;
    mark.written_at = home->leaks_so_far;
  }

  RegionCounter* region = nullptr;
  Opener opener = Opener::marker;
  std::uint64_t serial = 0;
  const void* opened_from = nullptr;
  std::uint32_t group_depth = 0;
  const Context* group_context = nullptr;
  Link entered_by;  // For selected code: where it returns to the host.

  std::shared_ptr<Context> home;  // Null for a run that is skipped.
  Current began_on;
  bool judges_context = true;
  CallRef last_switch;

  TouchLog log;
  glstate::Snapshot baseline;  // For a full capture.
  std::vector<Deletion> deletions;
  std::vector<Growth*> growths;

  bool checks_each_call = false;  // For errors, to learn which call raised one.
  CallRef last_call;
  GLenum error = 0;
  CallRef error_call;

  std::array<std::vector<std::uint32_t>, 2> pushes;  // The masks of open attribute pushes: server, client.
  std::array<std::uint32_t, 2> ever_pushed{};
  bool primed_for_begin = false;

  std::bitset<kBehaviourCount> checked_for_inheritance;  // Since a gate last changed.
  std::bitset<table::kAllSettings> not_inherited;
  std::uint16_t last_plain_draw = 0;  // The behaviour of the last draw that writes no state.

  bool heals = false;
  const std::string* isolated_as = nullptr;
  glstate::Snapshot host_state;
  glstate::Snapshot host_default_vertex_array;
};

struct KnownStack : Stack {
  bool examined = false;
  const StackFrame* selected = nullptr;  // The outermost frame that --library or --function matches.
  RegionCounter* region = nullptr;
  Tally* calls = nullptr;
};

// The outcome of a search among a behaviour's keyed effects, which would take several cache misses again.
struct KeyedEffects {
  std::uint64_t behaviour_and_key = UINT64_MAX;
  Slice effects{};
};

struct Thread {
  [[nodiscard]] std::span<const std::unique_ptr<Run>> open_runs() const { return {runs.data(), depth}; }

  Ledger* ledger = &Ledger::borrow();
  StackCache<KnownStack> stacks;
  CallPool calls;
  std::array<KeyedEffects, 64> keyed_effects;

  std::shared_ptr<Context> context;
  Current current;
  bool host_made_current = true;
  bool unreported_context = false;  // Inherited by fork, and not used since.

  std::vector<std::unique_ptr<Run>> runs;
  std::size_t depth = 0;
  Run* run = nullptr;        // The innermost that began in the current context.
  Run* innermost = nullptr;  // The innermost that is not skipped, in whatever context.
  Run* selected_run = nullptr;
  std::size_t ends_to_ignore = 0;
  std::uint64_t next_serial = 0;

  std::unique_ptr<HostCalls> host_calls;  // Null without --library and --function.
  bool counts_callers = true;
  std::uint64_t calls_counted = 0;
};

}  // namespace glstatewatch
