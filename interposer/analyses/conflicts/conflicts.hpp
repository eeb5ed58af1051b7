// Conflicts: reads that get what their party did not put there. docs/conflicts.md has the rules.
#pragma once

#include "analyses/conflicts/attention.hpp"
#include "analyses/conflicts/harmless_writes.hpp"
#include "analyses/conflicts/names.hpp"
#include "analyses/conflicts/streams.hpp"
#include "analyses/conflicts/values.hpp"

namespace glstatewatch {

struct Conflicts {
  struct OfGroup {
    std::mutex mutex;
    std::unordered_map<std::uint64_t, Contents> contents;
    Names names;
    std::atomic<std::uint32_t> trespassed_in = 0;  // A spell.
  };

  // The calls that are wanted between spells too.
  static constexpr unsigned kUniform = 1;      // The run has not chosen a program yet.
  static constexpr unsigned kFlush = 2;        // A write was seen since the last.
  static constexpr unsigned kFirstImages = 4;  // The host has made an object, and may fill it now.
  static constexpr unsigned kFirstUniforms = 8;
  static constexpr unsigned kReads = 16;  // The run may rely on a value that it left.

  struct OfContext {
    unsigned wanted = 0;
    unsigned reads_left = 0;
    std::uint32_t run_began_in = 0;  // As attention::spell gave it.
    HarmlessWrite harmless_write;
    Values values;

    unsigned first_writes_left = 0;
    Streams streams;
    bool follows_call = false;  // It has been looked at as routine, and must be followed.
    bool sdk_made_buffers = false;
    bool was_current = false;
    OfGroup* group = nullptr;
    Flushes flushes = std::make_shared<Flushes::element_type>();
    Names containers;
    Contents window;
    Handle surface = 0;  // Whose `window` is.
    std::vector<Access> accesses;
    std::vector<Access> trespasses;  // Of the call being made, if GL accepts it.
  };

  struct OfThread {
    Link swap;        // Where the last buffer swap returns to.
    Flushes flushes;  // Of the context that was current last.
  };

  static std::uint64_t needs_key(Thread& thread) {
    const auto& own = data_of<OfContext>(*thread.context);
    return attention::is_paid() ? UINT8_MAX + own.values.key_of_host_writes() : own.wanted;
  }
  static void ask(Thread& thread, Needs& needs);
  static bool on(const SettledCall& event);
  static bool on(const RoutineCall& event);
  static bool on(const RepeatingCall& event) {
    event.repetition.require_first_argument(event.call.number(0));
    return !event.call.context().inside_begin();
  }
  static bool on(const ScriptedCall& event);
  static Follow on(const BeforeCall& event);
  static void on(const AfterCall& event);
  static void on(const ObjectMade& event);
  static void on(const ObjectDeleted& event);
  static void on(const FrameEnded& event);
  static void on(const ContextSwitched& event);

  static void on(const RunBegan& event) {
    constexpr std::uint64_t kFirstRuns = 8;
    constexpr unsigned kReadsChecked = 4;
    if (event.run.region->runs.get() < kFirstRuns) attention::pay();
    if (attention::is_paid()) event.run.reads_each_write = true;
    auto& own = data_of<OfContext>(*event.run.home);
    own.wanted |= own.values.follows_any() ? kUniform | kReads : kUniform;
    own.reads_left = kReadsChecked;
    if (event.outer == nullptr) own.run_began_in = attention::spell();
  }

  static void on(const SettingTouched& event) {
    auto& own = data_of<OfContext>(*event.run.home);
    if (event.setting == table::setting_of(Id::current_program) && (own.wanted & kUniform) != 0) {
      own.wanted &= ~kUniform;
      if (event.call != nullptr) event.call->note_changed_needs();
    }
    if (!attention::is_paid()) own.values.note_unfollowed_write(event.setting);
  }

  // A spell that has begun since has not seen the call.
  static void on(const LineFollowed& event) {
    if (attention::is_paid()) data_of<OfContext>(*event.run.home).run_began_in = 0;
  }

  static void on(const LeakLeft& event) {
    const SettingNumber setting = event.subject.row.setting;
    if (!data_of<OfContext>(event.context).values.was_ever_left(setting) && !event.subject.in_object())
      attention::suspect(setting);
  }

  static void on(const RunJudged& event) {
    // Its context may be another thread's by now.
    if (event.thread.context != event.run.home) return;
    auto& own = data_of<OfContext>(*event.run.home);
    own.wanted &= ~(kUniform | kReads);
    if (event.run.error != GL_NO_ERROR)
      attention::suspect(reinterpret_cast<std::uintptr_t>(event.run.region));
    const bool throughout = own.run_began_in == attention::spell();
    if (attention::is_paid() || !throughout) own.values.note_run(event.run, throughout);
  }
};

}  // namespace glstatewatch
