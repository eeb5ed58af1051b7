// What one context has of the table, and its entry points.
#pragma once

#include <array>
#include <vector>

#include "algorithms.hpp"
#include "gl.hpp"
#include "glstate/selection.hpp"
#include "table.hpp"

namespace glstate::table {

using AnyFunction = void (*)();
using LookUp = AnyFunction (*)(void* loader, const char* name);

template <class Member>
Member member_at(const Functions& gl, std::uint16_t offset) {
  return load<Member>(reinterpret_cast<const Word*>(reinterpret_cast<const char*>(&gl) + offset));
}

struct Placement {
  Reader read = nullptr;  // One index at a time. For state per unit, the unit must be selected.
  Writer write = nullptr;
  std::uint16_t first = 0;
  std::uint16_t end = 0;   // 0 where the context lacks the setting.
  std::uint16_t rows = 0;  // A bit for each row that the context has.
  std::uint8_t words = 0;
  bool plain = false;  // Needs no selector or object, and writing its own value back is harmless.
  Reader read_first = nullptr;
  Writer write_all = nullptr;
  Sender send = nullptr;
  GLenum capability = 0;  // Of glEnable, if that is all there is to the setting.

  // For plain state, whose own old value cannot fail.
  void overwrite(const Driver& driver, const Word* in) const {
    send != nullptr ? send(driver, in) : void(write_all(driver, {}, in));
  }
};

// State with no getter, which the shim learns from its hooks.
struct Hooked {
  bool* inside_begin = nullptr;
  GLuint* conditional_query = nullptr;
  GLuint* pipeline = nullptr;    // The last name given to glBindProgramPipeline, for drivers that hide it.
  const bool* tiling = nullptr;  // Of QCOM_tiled_rendering. Where it is unknown, it counts as active.
};

// How far the library may go to learn what a driver rejects although its version and extensions promise it.
enum class Trials : std::uint8_t {
  none,
  discreet,  // An error of the program's may be pending, so glGetError is called only after a rejection.
  free,      // The caller holds the program's errors whenever it loads or writes.
};

inline constexpr detail::SettingBits kEverySetting = Selection::everything().settings();

struct Driver {
  // Asks the current context for its version, extensions and limits, and tries each getter once.
  void load(LookUp look_up, void* loader, Hooked known = {}, Trials allowed = Trials::free);

  // The same with only the functions that the library calls. It notes the first that the loader lacks.
  void load_needed(LookUp look_up, void* loader, Trials allowed);

  // The steps of both. The first is false if no context of at least version 2.0 is current.
  bool read_version();
  void read_profile();
  void survey(Trials allowed);

  // Decides anew whether the context has a setting, and asks for its limits.
  void place(SettingNumber number);

  // Treats a setting as lacking, and lists it in `rejected`. Earlier snapshots are void after this.
  void drop(SettingNumber number);

  [[nodiscard]] bool lacks_core_function() const { return version == 0 && !missing; }
  [[nodiscard]] bool has_row(std::size_t row) const { return rows[row]; }
  [[nodiscard]] bool has(Id id) const { return rows[static_cast<std::size_t>(id)]; }
  [[nodiscard]] bool has(const Since& since) const;
  [[nodiscard]] bool has_direct_access() const {
    return gl.VERSION_4_5 != 0 || gl.ARB_direct_state_access != 0;
  }

  [[nodiscard]] GLuint integer(GLenum token) const {
    GLint value = 0;
    gl.GetIntegerv(token, &value);
    return static_cast<GLuint>(value);
  }

  [[nodiscard]] bool compiling_list() const { return compatibility && integer(GL_LIST_INDEX) != 0; }

  // The active planes of ANGLE_shader_pixel_local_storage.
  [[nodiscard]] GLuint storage_planes() const {
    return storage_planes_token == 0 ? 0 : integer(storage_planes_token);
  }

  // Before framebuffers could be bound for reading alone, there was one target.
  [[nodiscard]] GLenum draw_target() const {
    return has(Id::read_framebuffer_binding) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
  }

  Functions gl{};
  int version = 0;  // 45 is 4.5.
  bool es = false;
  bool compatibility = false;
  bool angle = false;
  bool hides_pipeline = false;  // Mesa and ANGLE have pipelines before ES 3.1, but no getter for the binding.
  bool reads_current_values_freely = false;  // With no vertex array bound, too.
  Trials trials = Trials::none;
  GLenum storage_planes_token = 0;
  Hooked hooked;
  Result missing;                       // False if the loader lacks a function.
  std::vector<SettingNumber> rejected;  // What the context should have, but the driver would not read.
  std::array<Placement, kAllSettings> placements{};
  std::array<bool, kAllRows> rows{};

  // Sets of settings, for the loops in which a few instructions count.
  detail::SettingBits present{};
  detail::SettingBits plain{};
  detail::SettingBits plain_and_single{};   // With one index.
  detail::SettingBits involved{};           // Present, and indexed, inside an object, or begun and ended.
  detail::SettingBits involved_at_first{};  // The same, where index 0 stands for all.
  detail::SettingBits indirect = kEverySetting;  // Lacking a row, or a sender.
};

}  // namespace glstate::table
