// The hooked calls of a small run, as they are written down for its script. A later run that makes the same
// calls from the same state has the same findings, so the stubs only check that it does. docs/architecture.md
// has the rules.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "calls/setting_set.hpp"
#include "findings/subject.hpp"
#include "runs/repetition.hpp"

namespace glstatewatch {

// One effect of a call, on one record of the context.
struct Touch {
  bool operator==(const Touch&) const = default;

  [[nodiscard]] bool writes(SettingNumber number) const { return setting == number && is_write(action); }

  SettingNumber setting = 0;
  std::uint16_t index = 0;
  std::uint16_t rows = 0;
  Action action = Action::write;
  bool per_unit = false;  // Of the active one.
  bool accumulates = false;
  bool stacks_matrix = false;
};

// One call. Each step that asks for it fills in what it would need to catch up.
struct Line {
  enum class Needs : std::uint8_t { nothing, selectors, gates };

  [[nodiscard]] std::span<const Touch> touches() const { return {all_touches.data(), touch_count}; }
  [[nodiscard]] bool writes(SettingNumber setting) const {
    return std::ranges::any_of(touches(), [&](const Touch& each) { return each.writes(setting); });
  }
  [[nodiscard]] const Behaviour& behaviour() const {
    return kBehaviours[repetition.behaviour_and_route >> 16U];
  }
  [[nodiscard]] Role role() const { return behaviour().role; }

  void need(Needs more) { needs = std::max(needs, more); }

  // False if it has too many.
  bool add(const Touch& touch) {
    if (touch_count == all_touches.size()) return false;
    all_touches[touch_count++] = touch;
    return true;
  }

  Repetition repetition;
  std::array<std::uintptr_t, kFewArguments> words{};  // Of the last call that has followed it.
  const Arming* next_arming = nullptr;

  Link entered_by;  // These two are the run's, after the call.
  bool has_worked = false;

  Needs needs = Needs::nothing;  // Of the state, for its outcome to be the same.
  std::uint8_t touch_count = 0;
  std::uint8_t suspect_draws_so_far = 0;  // These two are the draft's, after the call.
  std::uint16_t counted_so_far = 0;
  std::array<Touch, 8> all_touches{};
};

static_assert(sizeof(Line) == GLSTATEWATCH_LINE_SIZE && offsetof(Line, words) == GLSTATEWATCH_LINE_WORDS &&
              offsetof(Line, next_arming) == GLSTATEWATCH_NEXT_ARMING);

// A script while its run is under way.
struct Draft {
  static constexpr std::size_t kMostLines = 48;

  struct Counted {
    bool operator==(const Counted&) const = default;

    std::uint32_t findings;  // The same in any region. For inherited ones, as Candidate::findings.
    FindingCounter* counter;
  };

  struct Leak {
    [[nodiscard]] Subject subject() const { return {*row, {index}}; }

    const table::Row* row;
    std::uint32_t index;
    bool after_is_default;
    std::size_t position;  // In `counted`.
  };

  void start(std::uint64_t its_situation) {
    is_spoilt = depends_on_sdk = ends_with_frame = false;
    situation = its_situation;
    first_arming = nullptr;
    suspect_draws = 0;
    next_due = UINT64_MAX;
    depends_on = {};
    lines.clear();
    counted.clear();
    leaks.clear();
    programs.clear();
  }

  // For a finding that the run's end has made.
  void note_finding(const FindingKey& key, FindingCounter& counter) {
    const std::uint64_t kind = (2 * static_cast<std::uint64_t>(key.kind)) + (key.after_is_default ? 1 : 0);
    counted.push_back({static_cast<std::uint32_t>(mix(mix(mix(1, kind), key.subject), key.index)), &counter});
  }

  // For a draw whose outcome depends on the gates, its primitive type, and whose draw it is.
  void note_sdks_draw(Line& line, std::uint32_t mode) {
    line.needs = Line::Needs::gates;
    line.repetition.require_first_argument(mode);
    depends_on_sdk = true;
  }

  bool is_spoilt = false;
  bool depends_on_sdk = false;   // Another region might come to something else, with the same calls.
  bool ends_with_frame = false;  // It rests on more than the driver can be asked for.
  std::uint64_t situation = 0;   // As the steps gave it before the run.
  const Arming* first_arming = nullptr;
  std::uint8_t suspect_draws = 0;  // These two are as Context counts them.
  std::uint64_t next_due = UINT64_MAX;
  SettingSet depends_on;  // Beside all gates and selectors: the values that have decided on a finding.
  std::vector<Line> lines;
  std::vector<Counted> counted;  // What its lines have inherited, then what is latent and what leaks.
  std::vector<Leak> leaks;
  std::vector<GLuint> programs;  // That were current where a line needs the gates.
};

}  // namespace glstatewatch
