// What the shim knows of one GL context. Only the thread on which it is current touches this.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "analyses/inheritance/untouched_defaults.hpp"
#include "contexts/objects.hpp"
#include "driver.hpp"
#include "findings/counters.hpp"
#include "glstate/snapshot.hpp"
#include "platform/arming.hpp"
#include "report/model.hpp"

namespace glstatewatch {

inline constexpr std::uint32_t kEveryIndex = UINT32_MAX;

// The leaked values of one setting that no call has read or overwritten yet.
struct LiveLeak {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): most of the arrays is never used.
  LiveLeak(SettingNumber number, table::Place where) : setting(number), place(where) {}

  SettingNumber setting;
  std::uint16_t rows = 0;  // A bit for each.
  bool dormant = false;    // No call would read it, until a gate changes.
  bool saved = false;      // The host may write it back.
  bool being_set = false;  // By the call that is about to be made.
  table::Place place;      // The index may be kEveryIndex.
  std::uint64_t made_at = 0;
  std::array<FindingCounter*, 16> counters;
  alignas(8) std::array<Word, table::kMostWords> words;
};

struct HandedOverLeak {
  FindingCounter* counter;
  const table::Row* row;
  table::Place place;
  std::vector<Word> words;
};

struct ProgramInputs {
  struct Sampler {
    GLint location;
    SettingNumber binding;
  };
  bool known = false;
  bool uses_built_ins = false;
  GLint blocks = 0;
  std::vector<Sampler> samplers;
};

// The effects by which one behaviour can inherit state in this context.
struct Inheritable {
  // Nearly all state is at its default, so this holds just enough to see that with few cache misses.
  struct Candidate {
    const Effect* effect;
    table::Reader read;  // Null where it is not that simple.
    std::array<Word, 4> initial;
    SettingNumber setting;
    SettingNumber enable;  // One that must be on, or the setting itself.
    table::Condition condition;
    bool in_vertex_array;
    std::uint16_t
        family_follows;  // How many more are ruled out whenever no unit is sampled, or by their vertex array.
  };
  std::vector<Candidate> candidates;
  std::vector<Candidate> touched;  // Those that UntouchedDefaults does not rule out.
  std::uint32_t version = 0;
  bool depends_on_arguments = false;
};

// See shortcuts.hpp.
struct Shortcut {
  std::uint64_t key = UINT64_MAX;
  table::Reader read = nullptr;  // Null where there is none.
  SettingNumber setting = 0;
  std::uint16_t rows = 0;
  std::uint16_t units = 0;  // 0 unless the setting is per texture unit.
  Action action = Action::write;
  bool is_gate = false;
  bool fans_out = false;
};

// What an SDK last left, under --isolate.
struct IsolatedState {
  glstate::Snapshot context;
  glstate::Snapshot default_vertex_array;
};

// The setting whose row is GL_BEGIN_END, which has no glstate::Id.
inline SettingNumber inside_begin_setting() {
  static const SettingNumber kNumber =
      std::ranges::find(table::kRows, "GL_BEGIN_END", [](const table::Row& row) {
        return row.token.view();
      })->setting;
  return kNumber;
}

struct CompilingList {
  GLuint name = 0;
  bool executes = false;
  std::optional<bool> opens;  // Set if it has a glBegin left open, or a glEnd with none.

  void note(bool begins) { opens = !begins && opens == true ? std::nullopt : std::optional(begins); }
};

struct Context {
  explicit Context(std::shared_ptr<ShareGroup> group) : share(std::move(group)) {}

  [[nodiscard]] const table::Driver& gl() const { return *driver; }
  [[nodiscard]] bool inside_begin() const { return outside_regions.inside_begin && driver->compatibility; }
  [[nodiscard]] bool supported() const { return driver->version != 0 && !lost; }
  [[nodiscard]] bool readable() const { return supported() && !inside_begin() && !list; }
  [[nodiscard]] ObjectTable& objects(ObjectType type) {
    return type >= ObjectType::vertex_array ? containers : share->objects;
  }

  std::shared_ptr<const table::Driver> driver;  // Null until it is first made current.
  std::shared_ptr<ShareGroup> share;
  ObjectTable containers;
  report::ContextInfo info;
  const void* noted_in = nullptr;  // The journal that lists it.
  std::array<GLint, 4> first_viewport{};
  bool has_one_error_flag = false;
  bool lost = false;
  bool used_by_host = false;

  Arming outside_regions = always_armed(true);
  Arming inside_regions = armed_in_regions();
  Arming base_arming = outside_regions;
  std::array<std::pair<std::uint64_t, Arming>, 8> armings_for_leaks{};
  const Arming* for_live_leaks = &armings_for_leaks[0].second;
  std::uint64_t leak_signature = 0;
  std::uint64_t inside_regions_signature = 0;
  std::uint16_t quiet_draw = 0;  // The behaviour that is disarmed in `inside_regions`, if not 0.
  bool watches_rendering = false;
  bool has_set_one_index = false;

  std::vector<GLenum> errors;  // Taken from the driver, and owed to the program.
  std::optional<CompilingList> list;
  GLuint conditional_query = 0;
  std::array<std::uint32_t, 2> group_depth{};               // Of debug groups, and of EXT_debug_marker's.
  std::optional<std::pair<GLuint, Origin>> doomed_program;  // Deleted, but alive while it is current.

  std::vector<LiveLeak> live_leaks;
  std::uint64_t leaks_so_far = 0;
  // From runs that ended while the context was not theirs to touch.
  std::mutex handover_mutex;
  std::vector<HandedOverLeak> handed_over;

  std::unordered_map<GLuint, ProgramInputs> programs;
  std::uint32_t links_seen = 0;
  std::vector<std::optional<Inheritable>> inheritable{kBehaviourCount};
  UntouchedDefaults untouched_defaults;
  struct alignas(64) ShortcutPair {
    std::array<Shortcut, 2> pair;
  };
  std::array<ShortcutPair, 128> shortcuts;
  std::map<std::string, IsolatedState> isolated;
};

}  // namespace glstatewatch
