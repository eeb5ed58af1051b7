// One pass through a region, as data.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "calls/window_system.hpp"
#include "contexts/context.hpp"
#include "contexts/ownership.hpp"
#include "findings/counters.hpp"
#include "glstate/snapshot.hpp"
#include "runs/modes.hpp"
#include "runs/touch_log.hpp"

namespace glstatewatch {

// A loan goes on with another thread's run, in a context that it has lent.
enum class Opener : std::uint8_t { debug_group, debug_marker, marker, selected_code, loan };

// Of one of the host's objects.
struct Deletion {
  ObjectKey object;
  std::string label;
  CallRef call;
  Ownership whose;
};

// What --auto knows of a guest as its run begins.
struct alignas(4) Terms {
  bool operator==(const Terms&) const = default;

  bool may_be_healed = true;
  bool interleaves = false;  // Its calls and the host's may come from one function.
  bool serves_host = false;  // It made the host's context, and the host may ask it to set state.
};

struct Draft;

// What a run begins with.
struct Opening {
  // One by one, since a copy of the whole would wait for the narrow stores that made it.
  void set(RegionCounter* its_region, Opener its_opener, const std::string* its_sdk, const void* its_guest,
           Terms its_terms, std::uintptr_t return_address, const void* its_fiber) {
    region = its_region;
    sdk = its_sdk;
    guest = its_guest;
    opened_from = reinterpret_cast<const void*>(return_address);
    fiber = its_fiber;
    draft = nullptr;
    opener = its_opener;
    terms = its_terms;
    is_late = false;
  }

  RegionCounter* region = nullptr;   // Null past a limit.
  const std::string* sdk = nullptr;  // Without one, the region's name stands for it.
  const void* guest = nullptr;
  const void* opened_from = nullptr;
  const void* fiber = nullptr;
  Draft* draft = nullptr;
  Opener opener = Opener::marker;
  Terms terms;
  bool is_late = false;  // It has begun as a rerun, and is counted.
};

// Runs are reused, so that their buffers are. So is attached data, which its step resets when a run begins.
struct Run {
  explicit Run(CallPool& pool) : log(pool) {}

  // Whether it ended with another context or surface current than it began with.
  [[nodiscard]] bool switched() const { return judges_context && last_switch && !left_on.same_as(began_on); }

  // Whether the state that it begins with is the host's.
  [[nodiscard]] bool can_inherit() const { return !isolated && opener != Opener::loan; }

  // `like_first` says that a getter with no index has saved this index too.
  void note_touch(const Record& record, Mark& mark, const CallRef& call, Action action,
                  bool like_first) const {
    home->changes.note(record.setting);
    if (action == Action::disturb && mark.pending && mark.pending_action == Action::write) return;
    mark.pending = call;
    if (action == Action::write) mark.writer = call;
    note_action(record, mark, action, like_first);
  }

  // All of a touch but its call.
  void note_action(const Record& record, Mark& mark, Action action, bool like_first) const {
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
    mark.written_at = home->epoch;
  }

  [[nodiscard]] bool has_deleted(ObjectType type, std::uint64_t name) const {
    return deleted_names.find(typed_name(type, name)) != FlatIndex::kAbsent;
  }

  // Repeats of one finding add nothing within a run.
  void note_deletion(Deletion deletion) {
    if (has_deleted(deletion.object.type, deletion.object.name)) return;
    deleted_names.insert(typed_name(deletion.object.type, deletion.object.name), 0);
    deletions.push_back(std::move(deletion));
  }

  void clear() {
    home.reset();
    guest = nullptr;
    last_switch = last_call = error_call = {};
    log.clear();
    if (baseline.valid()) baseline = {};
    if (!deletions.empty()) deleted_names.clear();
    deletions.clear();
    checks_each_call = reads_each_write = restores = isolated = switched_back = overdue = in_own_context =
        encloses_scripts = false;
    error = GL_NO_ERROR;
    ever_pushed = {};
  }

  RegionCounter* region = nullptr;
  const std::string* sdk = nullptr;  // The same for the regions of one SDK, as far as that is known.
  std::uint64_t serial = 0;
  const void* opened_from = nullptr;
  Link entered_by;                // For selected code: where it returns to the host.
  const void* guest = nullptr;    // Tells the runs of selected code apart, and is null for all others.
  const void* fiber = nullptr;    // Null on the thread's own stack.
  std::shared_ptr<Context> home;  // Null for a run that is skipped.
  Draft* draft = nullptr;         // Null unless its script is being written.
  Opener opener = Opener::marker;

  bool checks_each_call = false;  // For errors, to learn which call raised one.
  bool reads_each_write = false;  // Also one that another write follows.
  bool restores = false;          // What it leaks will be put back.
  bool isolated = false;          // It does not see the host's state.
  bool ended_readable = false;    // Its context was current at its end, and could be read.
  Terms terms;
  bool has_worked = false;  // A guest that serves the host has done more than set state.
  bool judges_context = true;
  bool has_lent = false;
  bool overdue = false;  // Its end has come, but a marked run inside it is still open.
  bool switched_back = false;
  bool in_own_context = false;
  bool encloses_scripts = false;               // Runs inside it have written some.
  std::array<std::uint32_t, 2> ever_pushed{};  // Attribute masks: server, client.

  Attachments<Run> attachments;

  TouchLog log;
  Modes modes;
  glstate::Snapshot baseline;  // For a full capture.
  std::vector<Deletion> deletions;
  FlatIndex deleted_names;

  Current began_on;
  Current left_on;
  CallRef last_switch;

  CallRef last_call;
  std::uint32_t errors_before = 0;  // Context::errors_in_runs at its start.
  GLenum error = 0;
  CallRef error_call;
};

}  // namespace glstatewatch
