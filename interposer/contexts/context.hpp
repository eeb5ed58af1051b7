// What the shim knows of one GL context. Only the thread on which it is current touches this.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "contexts/objects.hpp"
#include "contexts/party.hpp"
#include "contexts/state_changes.hpp"
#include "contexts/upsets.hpp"
#include "driver.hpp"
#include "report/model.hpp"
#include "support/attachments.hpp"

namespace glstatewatch {

inline constexpr std::uint32_t kEveryIndex = UINT32_MAX;
inline constexpr SettingNumber kActiveUnit = table::setting_of(Id::active_texture);
inline constexpr SettingNumber kVertexArrayBinding = table::setting_of(Id::vertex_array_binding);

// The setting whose row is GL_BEGIN_END, which has no glstate::Id.
inline SettingNumber inside_begin_setting() {
  static const SettingNumber kNumber =
      std::ranges::find(table::kRows, "GL_BEGIN_END", [](const table::Row& row) {
        return row.token.view();
      })->setting;
  return kNumber;
}

// What a group of contexts has in common.
struct ShareGroup {
  ObjectTable objects;
  std::atomic<std::uint32_t> links = 0;  // Counts what makes knowledge of a program stale.

  // Until a call sets one draw buffer or viewport, all are alike. Shared, since a display list may hold it.
  std::atomic<bool> indices_may_differ = false;

  std::mutex lists_mutex;
  std::bitset<table::kAllSettings> set_by_lists;       // By any display list.
  std::atomic<std::uint32_t> compiled_calls = 0;       // Changes after `set_by_lists`.
  std::unordered_map<std::uint32_t, bool> list_opens;  // Lists that end with a glBegin open, or close one.
  std::atomic<bool> has_unbalanced_lists = false;
  std::unordered_set<GLuint> programs_with_both_stages;  // Vertex and fragment. Under `lists_mutex`.

  std::mutex attachments_mutex;
  Attachments<ShareGroup, 4> attachments;
};

struct CompilingList {
  GLuint name = 0;
  bool executes = false;
  std::optional<bool> opens;  // Set if it has a glBegin left open, or a glEnd with none.

  void note(bool begins) { opens = !begins && opens == true ? std::nullopt : std::optional(begins); }
};

// Taken from the driver, and owed to the program.
struct PendingError {
  GLenum code;
  Party raised_by;
  std::uint64_t run;  // The serial number of the run that raised it, or 0.
};

struct Context {
  explicit Context(std::shared_ptr<ShareGroup> group) : share(std::move(group)) {}

  [[nodiscard]] const table::Driver& gl() const { return *driver; }
  [[nodiscard, gnu::always_inline]] bool inside_begin() const { return began && driver->compatibility; }
  [[nodiscard, gnu::always_inline]] bool supported() const { return has_gl && !lost; }
  [[nodiscard, gnu::always_inline]] bool readable() const { return supported() && !inside_begin() && !list; }
  [[nodiscard]] bool executes() const { return !list || list->executes; }
  [[nodiscard]] bool shares() const { return share.use_count() > 1; }
  [[nodiscard]] ObjectTable& objects(ObjectType type) {
    return is_shared(type) ? share->objects : containers;
  }

  void note_use_by_host() {
    if (!std::exchange(used_by_host, true)) any_used_by_host = true;
  }

  static inline constinit std::atomic<std::uint32_t> contexts = 0;
  static inline constinit std::atomic<bool> any_used_by_host = false;

  std::shared_ptr<const table::Driver> driver;  // Null until it is first made current.
  std::shared_ptr<ShareGroup> share;
  const std::uint32_t id = ++contexts;
  bool has_gl = false;  // Of a version that the table covers.
  bool lost = false;
  bool used_by_host = false;
  bool drawn_in_by_host = false;  // Other than by clearing. Known only under --auto.
  bool has_one_error_flag = false;

  // State that has no getter, or whose getter consumes it.
  bool began = false;
  std::optional<CompilingList> list;
  GLuint conditional_query = 0;
  GLuint pipeline = 0;
  bool tiling = false;
  std::vector<PendingError> errors;

  // Writes are stamped with it. Whoever must tell later writes from earlier ones advances it.
  std::uint64_t epoch = 0;

  std::uint64_t lists_called = 0;   // In runs.
  std::uint64_t suspect_draws = 0;  // Made while a value awaited its proof. Trials are timed by them.

  Upsets upsets;
  std::uint32_t errors_in_runs = 0;
  Attachments<Context, 32> attachments;
  StateChanges changes;

  // Any thread may read these.
  std::atomic<bool> is_current = false;
  std::atomic<bool> destroyed = false;
  std::atomic<std::uint32_t> switches = 0;  // How often it was made current.

  ObjectTable containers;
  report::ContextInfo info;
  const void* noted_in = nullptr;  // The journal that lists it.
  std::array<GLint, 4> first_viewport{};
};

}  // namespace glstatewatch
